"""Pickles that the first release wrote, which are never edited, and what it predicted with them."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

SAVED = Path(__file__).parent / "saved"
EXPECTED = json.loads((SAVED / "expected.json").read_text())
ROWS = pd.DataFrame(EXPECTED["rows"])


def opened(name):
    return pickle.loads((SAVED / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", ["formula", "scorecard", "stream"])
def test_a_classifier_predicts_what_it_did(name):
    model = opened(name)
    assert model.predict(ROWS).tolist() == EXPECTED[name]["predictions"]
    np.testing.assert_allclose(model.predict_proba(ROWS), EXPECTED[name]["probabilities"])
    assert "income" in str(model)


def test_a_classifier_keeps_its_settings_and_can_be_fitted():
    model = opened("unfitted")
    assert model.get_params()["max_conditions"] == 4
    x = np.arange(100).reshape(-1, 1) % 10
    assert model.fit(x, x[:, 0] > 4).score(x, x[:, 0] > 4) == 1


def test_profiles_predict_what_they_did():
    forecast = opened("profiles").predict(pd.to_datetime(["2025-03-25 12:00"]), meter="north")
    np.testing.assert_allclose(forecast.prediction, [39.89667], rtol=1e-6)


def test_a_stream_goes_on_learning():
    model = opened("stream")
    rows = model.findings_.rows
    model.partial_fit(ROWS, EXPECTED["stream"]["predictions"])
    assert pickle.loads(pickle.dumps(model)).findings_.rows == rows + len(ROWS)
