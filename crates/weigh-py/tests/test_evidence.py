"""`weigh.check`, `weigh.compare` by other measures than accuracy, and one `weigh.reliability`."""

import numpy as np
import pandas as pd
import pytest
import weigh
from scipy import special


def test_one_record_gives_plain_numbers_that_equal_those_of_an_array():
    one = weigh.reliability(np.int64(200), 3, 0.01)
    assert isinstance(one, weigh.Reliability) and type(one.p_hat) is float
    assert one.p_hat == weigh.reliability([200], [3], 0.01).p_hat[0]
    assert one.p_hat == pytest.approx(special.betaincinv(4, 198, 0.99), rel=1e-12)
    with pytest.raises(ValueError, match="number of errors"):
        weigh.reliability(5, 6)


def test_scores_give_the_leaderboard_of_the_program_from_a_wide_log_or_a_long_one(samples, program):
    [expected] = program("compare", samples / "evaluation.csv", "--scores", "--ignore", "question")
    del expected["input"]
    wide = pd.read_csv(samples / "evaluation.csv")
    assert weigh.compare(wide, scores=True, ignore="question") == expected
    long = wide.melt("question", var_name="model", value_name="score")
    assert weigh.compare(long, by="model", value="score", item="question") == expected
    with pytest.raises(ValueError, match="range="):
        weigh.compare(wide.set_index("question") * 100, scores=True)


def test_calibrated_probabilities_beat_their_rounding_against_booleans():
    random = np.random.default_rng(1)
    chance = random.random(1000)
    log = {"rain": random.random(1000) < chance, "sure": chance > 0.5, "calibrated": chance}
    board = weigh.compare(log, "rain")
    assert (board.measure, board.best) == ("brier", "calibrated")


def test_check_gives_the_verdict_of_the_program(samples, program, tmp_path):
    orders = pd.read_csv(samples / "orders.csv")
    old, new = orders[:600], orders[600:]
    model = weigh.RuleClassifier(folds=5).fit(old.drop(columns="returned"), old["returned"])
    model.save(tmp_path / "model.json")
    new.to_csv(tmp_path / "new.csv", index=False)
    [expected] = program("check", "model.json", "new.csv")
    del expected["input"]
    assert expected["verdict"] == "broken" and expected["promised"] == model.reliability_
    for checked in (
        weigh.check(model, new),
        weigh.check(tmp_path / "model.json", new.drop(columns="returned"), new["returned"]),
    ):
        assert checked == expected | {"text": str(checked)} and "Broken" in str(checked)


def test_a_changed_unit_is_named_by_check_and_warned_of_by_predict():
    random = np.random.default_rng(1)
    X = random.uniform(20, 100, (500, 2))
    model = weigh.RuleClassifier().fit(X, X[:, 1] > 50)
    assert weigh.check(model, X, X[:, 1] > 50).accuracy > 0.98
    assert len(weigh.check(model, X * 1000).drifted) == 1
    with pytest.warns(UserWarning, match="1,000 times larger"):
        model.predict(X * 1000)


def test_a_rule_written_by_hand_is_saved_with_the_rates_of_the_table(tmp_path):
    (tmp_path / "rule.txt").write_text("repaid is no if late > 2, else yes")
    loans = pd.DataFrame({"late": [5, 0] * 50, "repaid": ["no", "yes", "no", "no"] * 25})
    assert weigh.check(tmp_path / "rule.txt", loans, out=tmp_path / "model.json").accuracy == 0.75
    refitted = weigh.RuleClassifier.load(tmp_path / "model.json")
    np.testing.assert_allclose(refitted.predict_proba(loans[:2])[:, 0], [50.5 / 51, 0.5])
