import numpy as np
import pandas as pd
import pytest
from weigh import RuleClassifier


def loans():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"debt": rng.random(2000), "age": rng.random(2000)})
    risky = (rows.debt + 0.2 * rows.age > 0.7) & ~rows.debt.between(0.8, 0.9)
    return rows, np.where(risky, "bad", "good")


@pytest.mark.parametrize("asked", [{"rising": ["debt"]}, {"falling": ["debt"], "event": "good"}])
def test_the_chance_of_a_bad_loan_never_falls_with_the_debt(asked):
    rows, labels = loans()

    def least_change(model):
        before, after = (model.predict_proba(rows.add([step, 0]))[:, 0] for step in (0, 0.05))
        return (after - before).min()

    assert least_change(RuleClassifier().fit(rows, labels)) < -0.5
    assert least_change(RuleClassifier(**asked).fit(rows, labels)) > -1e-12


def test_a_direction_needs_a_list_of_known_columns():
    with pytest.raises(ValueError, match="rising"):
        RuleClassifier(rising="debt").fit(*loans())
    with pytest.raises(ValueError, match='no column "dept"'):
        RuleClassifier(rising=["dept"]).fit(*loans())
