"""Related rows, and validation on a table that was held out."""

import numpy as np
import pandas as pd
import pytest
from weigh import RuleClassifier


def visits(seed):
    """Each patient has a label by the toss of a coin, so nothing predicts it for a new one."""
    rng, who = np.random.default_rng(seed), np.repeat(np.arange(80), 10)
    X = pd.DataFrame(
        {"patient_id": who, "age": rng.integers(20, 90, 80)[who], "pulse": rng.normal(size=800)}
    )
    return X, rng.permutation(np.arange(80) % 2)[who]


def test_a_key_is_found_and_the_warning_names_the_argument():
    with pytest.warns(UserWarning, match=r'keep=\["patient_id"\]'):
        model = RuleClassifier(folds=5).fit(*visits(0))
    assert (model.units_.kind, model.units_.count) == ("key", 80)
    # Among 80 patients one cut on age can pay by chance, but the bound must not believe it.
    assert model.conditions_ <= 1 and model.reliability_ < 0.5


def test_a_test_table_shows_that_patients_were_learned_by_heart():
    with pytest.warns(UserWarning, match="no better than always guessing"):
        model = RuleClassifier(independent=True).fit(*visits(0), test=visits(1))
    assert model.score(*visits(0)) > 0.8
    assert model.accuracy_ == model.score(*visits(1))


def test_a_group_is_the_name_of_a_column():
    X, y = visits(0)
    with pytest.raises(ValueError, match="the name of a column"):
        RuleClassifier(group=X["patient_id"]).fit(X, y)
    with pytest.raises(ValueError, match='no column "ward" to group by'):
        RuleClassifier(group="ward").fit(X, y)
