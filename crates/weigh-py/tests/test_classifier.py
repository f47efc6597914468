import html
import pickle
import sqlite3
from decimal import Decimal

import numpy as np
import pandas as pd
import planted
import polars as pl
import pyarrow as pa
import pytest
import weigh
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator
from weigh import RuleClassifier

EXPECTED_FAILURES = {
    "check_sample_weight_equivalence_on_dense_data": (
        "A row that weighs 3 is one observation, and three copies are three. "
        "Counting it three times would overstate the evidence for a rule."
    ),
}


@pytest.mark.filterwarnings("ignore")
def test_it_passes_the_checks_of_scikit_learn():
    results = check_estimator(
        RuleClassifier(), expected_failed_checks=EXPECTED_FAILURES, on_fail=None
    )
    failed = {
        result["check_name"]: result["exception"]
        for result in results
        if result["status"] == "failed"
    }
    assert failed == {}
    assert {result["check_name"] for result in results if result["status"] == "xfail"} == set(
        EXPECTED_FAILURES
    )


def test_it_works_in_a_pipeline_and_in_a_search():
    data = planted.table(1500, noise=0)
    X, y = data.drop(columns="label"), data["label"]
    drop = make_column_transformer(("drop", ["n9"]), remainder="passthrough")
    for pipeline in (
        make_pipeline(drop, RuleClassifier()),
        make_pipeline(drop, RuleClassifier()).set_output(transform="pandas"),
    ):
        assert cross_val_score(pipeline, X, y, cv=3).min() > 0.97
    search = GridSearchCV(
        RuleClassifier(), {"max_conditions": [1, 7]}, cv=2, scoring="neg_log_loss"
    )
    assert search.fit(X, y).best_params_ == {"max_conditions": 7}


def test_every_kind_of_table_gives_the_rules_of_the_program(loans, samples, program):
    X, y = loans
    [expected] = program("learn", samples / "loans.csv", "--target", "repaid", "--folds", 3)
    del expected["input"]
    polars = pl.read_csv(samples / "loans.csv")
    tables = [
        (X, y),
        (X.astype({"home": "category", "debt_ratio": "float32"}), y.astype("category")),
        (X.convert_dtypes(), y.convert_dtypes()),
        (X.convert_dtypes(dtype_backend="pyarrow"), y),
        (X.astype(object), y.astype(object)),
        (X.assign(home=" " + X["home"].fillna("?")), y),
        (polars.drop("repaid"), polars["repaid"]),
        (
            polars.drop("repaid").cast({"home": pl.Categorical}),
            polars["repaid"].cast(pl.Enum(["yes", "no", "maybe"])),
        ),
        (pa.concat_tables([pa.table(X[:77]), pa.table(X[77:])]), y),
        (X.to_dict("list"), y),
    ]
    for number, (table, labels) in enumerate(tables):
        assert RuleClassifier(folds=3).fit(table, labels).findings_ == expected, number


def test_an_array_has_numbered_columns_and_a_table_is_read_by_name(loans):
    X, y = loans
    by_name, by_place = RuleClassifier().fit(X, y), RuleClassifier().fit(X.to_numpy(), y.tolist())
    assert "x4 = rent" in str(by_place) and not hasattr(by_place, "feature_names_in_")
    expected = by_name.predict_proba(X)
    assert np.array_equal(by_place.predict_proba(X.to_numpy().tolist()), expected)
    assert np.array_equal(by_name.predict_proba(X[X.columns[:0:-1]].assign(other=1)), expected)
    with pytest.raises(ValueError, match="no column is named 'home'"):
        by_name.predict(X.drop(columns="home"))
    with pytest.raises(ValueError, match=r"debt_ratio.* must hold numbers"):
        by_name.predict(X.assign(debt_ratio="high"))


@pytest.mark.parametrize(
    "classes", [[10, 9], ["10", "9"], [True, False], [2.0, -1.0], ["None", "?"]]
)
def test_classes_come_back_as_they_were_given(classes):
    X, y = [[row % 2] for row in range(60)], classes * 30
    model = RuleClassifier().fit(X, y)
    assert model.classes_.tolist() == sorted(classes)
    assert model.predict(X).tolist() == y
    assert model.classes_[model.predict_proba(X).argmax(axis=1)].tolist() == y


def test_weights_decide_between_rows_that_disagree():
    X, y = [[0]] * 60, [1, 0, 0] * 20
    assert RuleClassifier().fit(X, y).predict([[0]]) == [0]
    assert RuleClassifier().fit(X, y, sample_weight=[5, 1, 1] * 20).predict([[0]]) == [1]
    assert RuleClassifier(class_weight={1: 5}).fit(X, y).predict([[0]]) == [1]


@pytest.mark.parametrize(
    "write",
    [
        pd.DataFrame.to_csv,
        pd.DataFrame.to_parquet,
        lambda table, path: pl.from_pandas(table).write_parquet(path),
    ],
)
def test_model_files_go_both_ways_between_python_and_the_program(write, program, tmp_path):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"member": rng.random(400) < 0.5, "code": rng.choice(["007", "7", "B"], 400)})
    X["size"] = rng.integers(10, size=400).astype("float32") / 10
    y = (X["member"] & (X["code"] == "007") | (X["size"] > 0.65)).astype(int)
    write(X.assign(y=y), tmp_path / "table")

    program("learn", "table", "--target", "y", "--out", "theirs.json")
    assert RuleClassifier.load(tmp_path / "theirs.json").score(X, y) == 1

    ours = RuleClassifier().fit(X, y)
    ours.save(tmp_path / "ours.json")
    said = program("predict", "ours.json", "table")
    assert [line["probabilities"]["1"] for line in said] == ours.predict_proba(X)[:, 1].tolist()


def test_a_code_that_pandas_read_as_a_number_is_still_that_code():
    codes = ["007", "012", "100"] * 30
    model = RuleClassifier().fit({"code": codes}, [code == "007" for code in codes])
    assert model.predict({"code": [7, 12, 100]}).tolist() == [True, False, False]


def test_booleans_and_zeros_and_ones_stand_for_each_other():
    truths, numbers = np.array([[False], [True]] * 30), np.array([[0.0], [1.0]] * 30)
    for learned_from, asked in [(truths, numbers), (numbers, truths)]:
        model = RuleClassifier().fit(learned_from, ["no", "yes"] * 30)
        assert model.predict(asked[:2]).tolist() == ["no", "yes"]


def test_columns_that_arrow_has_no_plain_type_for_keep_their_meaning():
    values = np.arange(120) % 10
    for column, words in [
        (pd.cut(values, [-1, 4, 9]), {'c = "(-1, 4]"', 'c = "(4, 9]"'}),
        (pd.PeriodIndex(np.where(values > 4, "2024", "2025"), freq="Y"), {"c = 2024", "c = 2025"}),
        (
            [Decimal(int(value)) if value % 2 else float(value) for value in values],
            {"c > 4", "c <= 4"},
        ),
    ]:
        model = RuleClassifier(form="formula").fit(pd.DataFrame({"c": column}), values > 4)
        assert model.rules_[0].text in words


def test_a_stray_word_among_numbers_is_named():
    sizes = pd.DataFrame({"size": [*range(40), "n.k."]})
    with pytest.warns(UserWarning, match='"size" is read as categories, because of "n.k."'):
        RuleClassifier().fit(sizes, [0, 1] * 20 + [0])


def test_a_pickle_and_exported_code_predict_the_same(loans):
    X, y = loans
    model = RuleClassifier().fit(X, y)
    expected, copy = model.predict(X).tolist(), pickle.loads(pickle.dumps(model))
    assert (copy.predict(X).tolist(), str(copy)) == (expected, str(model))
    database = sqlite3.connect(":memory:")
    X.to_sql("loans", database)
    assert pd.read_sql(model.to_sql("loans"), database)["prediction"].tolist() == expected
    exec(model.to_python(), module := {})
    assert [module["predict"](row) for row in X.to_dict("records")] == expected


def test_names_stay_text_in_a_notebook():
    model = RuleClassifier()
    assert "RuleClassifier" in model._repr_mimebundle_()["text/html"]
    shown = model.fit({"<b>": ["<i>", "x"] * 30}, ["<u>", "<s>"] * 30)._repr_mimebundle_()
    page = html.unescape(shown["text/html"].split("srcdoc=")[1])
    assert "<b>" in html.unescape(page) and "<b>" in shown["text/plain"]
    assert not any(tag in page.split("<h1>")[1] for tag in ("<b>", "<i>", "<u>", "<s>"))


def test_suspects_are_the_rows_whose_labels_were_flipped():
    data = planted.table(1500, noise=0)
    flipped = [3, 700, 1400]
    y = data.pop("label") == "yes"
    y[flipped] = ~y[flipped]
    found = pd.DataFrame(weigh.suspects(data, y))
    assert set(flipped) <= set(found["position"]) and len(found) < 12
    assert (found["label"] == y[found["position"]].to_numpy()).all()
    assert (found["likely"] != found["label"]).all()


@pytest.mark.parametrize(
    ("parameters", "X", "y", "error", "words"),
    [
        ({"form": "tree"}, [[0], [1]], [0, 1], ValueError, "form is 'tree'"),
        ({"max_conditions": -1}, [[0], [1]], [0, 1], ValueError, "max_conditions is -1"),
        ({"delta": 2}, [[0], [1]], [0, 1], ValueError, "2"),
        ({"class_weight": {5: 1}}, [[0], [1]], [0, 1], ValueError, 'no class "5"'),
        ({}, [[0], [1]], [0, None], ValueError, "no label"),
        ({}, [[0], [1]], [0, "a"], ValueError, "mix"),
        ({}, [[0], [1]], [0.5, 1.5], ValueError, "continuous"),
        ({}, [[0], [1]], [0], ValueError, "2 and 1"),
        ({}, {"a": [0, 1], "b": [0]}, [0, 1], ValueError, '"b"'),
        ({}, {"a": [[0], [1]]}, [0, 1], TypeError, "'a' holds list"),
        ({}, pd.DataFrame([[0, 0], [1, 1]], columns=["a", "a"]), [0, 1], ValueError, "two columns"),
    ],
)
def test_bad_input_raises_an_ordinary_exception(parameters, X, y, error, words):
    with pytest.raises(error, match=words):
        RuleClassifier(**parameters).fit(X, y)


def test_a_missing_or_damaged_file_raises_an_ordinary_exception(tmp_path):
    with pytest.raises(FileNotFoundError, match="model"):
        RuleClassifier.load(tmp_path / "model")
    (tmp_path / "model").write_text('{"format": "weigh", ')
    with pytest.raises(ValueError, match="damaged"):
        RuleClassifier.load(tmp_path / "model")


def test_an_array_may_start_at_any_byte():
    ages = np.frombuffer(b"-" + np.arange(200.0).tobytes(), offset=1)
    assert not ages.flags.aligned
    model = weigh.RuleClassifier().fit({"age": ages % 50, "turn": ages}, ages > 120, ages + 1)
    assert model.predict({"age": ages % 50, "turn": ages})[-1]


def test_groups_beside_an_array_are_the_units_of_folds_and_of_a_test_table():
    rng, store = np.random.default_rng(0), np.arange(600) % 30
    x, new = rng.random((2, 600, 1))
    model = RuleClassifier(folds=5).fit(x, (x[:, 0] > 0.5) != (store < 3), groups=store)
    assert (model.units_["count"], model.n_features_in_) == (30, 1)
    assert model.predict(np.array([[0.1], [0.9]])).tolist() == [False, True]
    model.fit(x, x[:, 0] > 0.5, groups=store, test=(new, new[:, 0] > 0.5, store // 2))
    # Fifteen trials without an error show no more than 0.05^(1/15).
    assert model.accuracy_ > 0.98 > 0.82 > model.reliability_
    with pytest.raises(ValueError, match="groups"):
        model.fit(x, x[:, 0] > 0.5, groups=store[1:])
