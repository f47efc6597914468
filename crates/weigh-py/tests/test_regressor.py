"""Amounts from Python."""

import numpy as np
import pandas as pd
import pytest
import weigh
from sklearn.utils.estimator_checks import parametrize_with_checks


def houses(rows, seed=0):
    rng = np.random.default_rng(seed)
    x = pd.DataFrame(
        {"area": rng.integers(40, 200, rows), "garden": rng.choice(["no", "yes"], rows)}
    )
    price = 50_000 + 1500 * x["area"] + 14_000 * (x["garden"] == "yes") + rng.normal(0, 5000, rows)
    return x, price.round(-2).rename("price")


def only_the_ratios_of_weights_matter(_):
    why = "a heavy row is still one observation"
    return {"check_sample_weight_equivalence_on_dense_data": why}


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [weigh.RuleRegressor()], expected_failed_checks=only_the_ratios_of_weights_matter
)
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_effects_are_in_the_unit_of_the_target_and_the_ends_hold_new_rows():
    model = weigh.RuleRegressor(folds=5, delta=0.1).fit(*houses(1500))
    garden = [entry.points for entry in model.points_ if entry.column == "garden"]
    assert model.effects_ == "add"
    assert max(garden) - min(garden) == pytest.approx(14_000, rel=0.05)
    assert model.mean_error_ == pytest.approx(0.8 * 5000, rel=0.07) and model.r2_ > 0.99
    x, price = houses(3000, seed=1)
    low, high = model.predict_interval(x).T
    assert 0.88 < price.between(low, high).mean() < 0.94
    assert model.explain(x, 1)["reason_1"].mode()[0] == "area"


def test_weights_and_directions_and_caps_hold():
    x, price = houses(600)
    twice = pd.concat([x, x]), pd.concat([price, price + 9000])
    heavy = weigh.RuleRegressor().fit(*twice, np.repeat([1, 8], 600))
    assert (heavy.predict(x) - price).mean() == pytest.approx(8000, rel=0.05)
    against = weigh.RuleRegressor(falling=["area"]).fit(x, price)
    assert np.all(np.diff(against.predict(x.sort_values("area").assign(garden="no"))) <= 0)
    assert weigh.RuleRegressor(max_conditions=1).fit(x, price).conditions_ == 1


def test_suspects_name_the_factor_and_a_few_numbers_stay_classes():
    x, price = houses(400)
    found = weigh.suspects(x, price.mask(price.index == 7, price * 100))
    assert (found.position.tolist(), found.factor[0], found.likely[0]) == ([7], 100, price[7])
    grades = (x["area"] // 40).rename("grade")
    assert "factor" not in weigh.suspects(x, grades)
    assert "factor" in weigh.suspects(x, grades, numeric=["grade"])


@pytest.mark.parametrize(
    ("y", "words"),
    [
        ([1.5, np.inf, 2], "infinity at position 1"),
        ([1.5, 2, None], "NaN or None at position 2"),
        (["1.5", "ask", "2"], "'ask' at position 1"),
        ([2, 2, 2], "is 2 in every row"),
    ],
)
def test_bad_amounts_are_named_with_their_place(y, words):
    with pytest.raises(ValueError, match=words):
        weigh.RuleRegressor().fit([[0], [1], [2]], y)


def test_a_file_opens_only_as_its_own_kind_of_estimator(tmp_path):
    x, price = houses(200)
    model = weigh.RuleRegressor().fit(x, price)
    model.save(tmp_path / "model.json")
    assert np.array_equal(
        weigh.RuleRegressor.load(tmp_path / "model.json").predict(x), model.predict(x)
    )
    with pytest.raises(ValueError, match="RuleRegressor"):
        weigh.RuleClassifier.load(tmp_path / "model.json")
    with pytest.raises(ValueError, match="RuleClassifier"):
        weigh.RuleRegressor.from_rules("y is a if x > 1, else b")


def test_a_code_for_a_missing_amount_is_treated_as_the_program_treats_it(program, tmp_path):
    x = np.arange(400) % 50
    table = pd.DataFrame({"x": x, "y": np.where(np.arange(400) % 9 == 0, -9999, 1.5 * x)})
    table.to_csv(tmp_path / "coded.csv", index=False)
    with pytest.raises(AssertionError, match=r'"-9999\.0" is no amount'):
        program("learn", "coded.csv", "--target", "y")
    with pytest.raises(ValueError, match=r'"-9999" is no amount.*missing=\["-9999"\]'):
        weigh.RuleRegressor().fit(table[["x"]], table["y"])

    program("learn", "coded.csv", "--target", "y", "--missing", "-9999", "--out", "model.json")
    fitted = weigh.RuleRegressor(missing=["-9999"]).fit(table[["x"]], table["y"])
    expected = weigh.RuleRegressor.load(tmp_path / "model.json").predict(table)
    np.testing.assert_allclose(fitted.predict(table), expected)
    np.testing.assert_allclose(expected, 1.5 * x, atol=0.5)
