"""Reasons, costs, rules as text, and predictions from lent buffers."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from weigh import RuleClassifier, check

CARD = """
risk is high from 10 points on, else low
points for age
  at 20: +10
  at 60: -10
  empty: +3
points for home
  rent: +6
points if age < 30 AND home = rent: +2
"""


def test_reasons_come_in_the_kind_of_frame_that_was_given():
    model = RuleClassifier.from_rules(CARD)
    rows = pd.DataFrame({"age": [24, 40, None], "home": ["rent", "own", "own"]}, index=[7, 8, 9])
    told = model.explain(rows, reasons=2)
    assert told.index.tolist() == [7, 8, 9]
    assert told["prediction"].tolist() == ["high", "low", "low"]
    assert told["total"].tolist() == [8 + 6 + 2, 0, 3]
    assert told.loc[7, "reason_1":].tolist() == ["age", 8 + 1, "24", "home", 6 + 1, "rent"]
    assert told.loc[8, "reason_1":].isna().all()
    assert model.explain(pl.from_pandas(rows))["reason_1"].to_list() == ["age", None, None]


def test_the_points_make_a_data_frame():
    points = pd.DataFrame(RuleClassifier.from_rules(CARD).points_)
    assert points.iloc[0].tolist() == [1, "age", "at 20", "high", 10]
    assert points["points"].tolist() == [10, -10, 3, 6, 0, 2]


def test_a_mistake_in_rules_is_named():
    with pytest.raises(ValueError, match="line 4, column 10"):
        RuleClassifier.from_rules(CARD.replace("+10", "ten"))


def test_costs_lower_the_cost_and_leave_the_probabilities():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 4))
    y = (X[:, 1] - X[:, 3] + rng.logistic(size=3000) > 2).astype(int)
    plain, careful = (RuleClassifier(costs=costs, folds=2).fit(X, y) for costs in (None, {1: 9}))
    shares = careful.predict_proba(X)
    np.testing.assert_array_equal(shares, plain.predict_proba(X))
    assert np.mean(careful.predict(X) == (shares[:, 1] > 0.1)) > 0.999
    cost = careful.findings_["validation"]["cost"]
    assert cost["baseline"] == pytest.approx(np.mean(y == 0))
    assert cost["mean"] < 0.8 * cost["baseline"]
    np.testing.assert_array_equal(
        RuleClassifier.from_rules(careful.to_rules()).predict(X), careful.predict(X)
    )
    with pytest.raises(ValueError, match="no class"):
        RuleClassifier(costs={2: 9}).fit(X, y)


@pytest.mark.parametrize("kind", ["f8", "f4", "i8", "i4", "i2"])
def test_lent_numbers_predict_alike_however_they_lie(kind):
    model = RuleClassifier.from_rules("y is a if x0 > 0.3 AND x1 <= 5 (or empty), else b")
    X = np.random.default_rng(0).integers(0, 10, (20_000, 2))
    is_empty = np.arange(len(X)) % 7 == 0
    is_above = X[:, 0] > (3 if kind[0] == "f" else 0)
    X = (X * [0.1, 1]).round(1).astype(kind) if kind[0] == "f" else X.astype(kind)
    for rows in (X, np.asfortranarray(X), pd.DataFrame(X)):
        np.testing.assert_array_equal(model.predict(rows) == "a", is_above & (X[:, 1] <= 5))
    whole = pa.table({"x0": X[:, 0], "x1": pa.array(X[:, 1], mask=is_empty)})
    np.testing.assert_array_equal(model.predict(whole.to_pandas()), model.predict(whole))
    chunks = pa.concat_tables([whole.slice(0, 9001), whole.slice(9001, 5), whole.slice(9006)])
    np.testing.assert_array_equal(
        model.predict(chunks) == "a", is_above & ((X[:, 1] <= 5) | is_empty)
    )


def test_segments_come_from_a_fit_and_from_a_check(tmp_path: Path) -> None:
    rng = np.random.default_rng(1)
    X = pd.DataFrame({"x": rng.random(2000), "town": rng.choice(["north", "east"], 2000)})
    y = ((X.x > 0.5) != (rng.random(2000) < np.where(X.town == "east", 0.3, 0.05))).rename("y")
    model = RuleClassifier(folds=5, by="town").fit(X, y)
    checked = check(model, X, y, by="town", report=tmp_path / "check.html")
    for segments in (model.findings_["segments"], checked["segments"]):
        assert [part["value"] for part in segments if "accuracy" in part["worse"]] == ["east"]
    assert "Where town is east" in str(model)
    assert "Where town is east" in (tmp_path / "check.html").read_text()
    with pytest.raises(ValueError, match="folds=5"):
        RuleClassifier(by="town").fit(X, y)


def test_labels_named_as_a_column_that_the_model_reads_do_not_take_its_place() -> None:
    X = pd.DataFrame({"age": np.arange(200) * 7 % 60})
    model = RuleClassifier(keep=["age"]).fit(X, X.age > 17)
    with pytest.raises(ValueError, match="name of its own"):
        check(model, X, X.age > 17)
