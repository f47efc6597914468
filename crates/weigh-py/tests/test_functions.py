import pickle
from math import factorial

import numpy as np
import pandas as pd
import planted
import polars as pl
import pytest
import weigh
from scipy import stats


def test_reliability_broadcasts_and_agrees_with_scipy():
    n, r = np.arange(10, 5010)[:, None], np.array([0, 3, 7])
    bound = weigh.reliability(n, r, 0.01)
    np.testing.assert_allclose(bound.p_hat, stats.beta.isf(0.01, r + 1, n - r + 1), rtol=1e-9)
    np.testing.assert_allclose(bound.reliability, 1 - bound.p_hat)
    exact = weigh.reliability(200, 3, method="clopper-pearson").p_hat
    assert isinstance(exact, float) and exact == pytest.approx(stats.beta.isf(0.05, 4, 197))
    assert weigh.reliability(200, 3, method="anytime").p_hat > exact
    assert weigh.reliability([], []).p_hat.shape == (0,)
    with pytest.raises(ValueError, match="at index 1"):
        weigh.reliability([5, 5], [1, 6])


def test_a_sequence_is_corrected_and_continued_in_exact_integers():
    terms = [(-1) ** n * factorial(n) for n in range(25)]
    found = weigh.sequence([*terms[:6], 702, *terms[7:9], None, *terms[10:23]], next=2)
    assert found.next == terms[23:]
    assert found.corrections == [{"position": 7, "value": 720, "typed": 702}]
    assert found.filled == [{"position": 10, "value": terms[9]}]
    assert weigh.sequence("1, 4, 9, 16, 25, 36, 49, 64, ...").next[0] == 81
    assert weigh.sequence(np.arange(12) * 3).next[0] == 36
    assert weigh.sequence(pd.Series([2, 4, None, 8, 10, 12, 14, 16, 18])).next[0] == 20
    assert weigh.sequence([3, 141, 59, 2653]).rule is None
    with pytest.raises(TypeError):
        weigh.sequence([1, 2.0**60])
    with pytest.raises(ValueError, match="terms"):
        weigh.sequence(iter(int, 1))


def test_compare_gives_the_leaderboard_of_the_program(samples, program):
    path = samples / "tickets.csv"
    [expected] = program(
        "compare", path, "--truth", "queue", "--ignore", "ticket", "--min-accuracy", 0.85
    )
    del expected["input"]
    assert weigh.compare(pd.read_csv(path, index_col=0), "queue", min_accuracy=0.85) == expected


def test_compare_judges_numbers_within_a_tolerance():
    log = {"paid": [100, 200, None, 50], "near": [104, 208, 1, None], "far": [110, 204, 1, 50]}

    def errors(**tolerance):
        return {
            one["name"]: one["errors"] for one in weigh.compare(log, "paid", **tolerance).predictors
        }

    assert errors() == {"near": 2, "far": 2}
    assert errors(tolerance=5) == {"near": 1, "far": 1}
    assert errors(tolerance=0.05, relative=True) == {"near": 0, "far": 1}


def test_a_meter_gives_the_profile_of_the_program_in_any_form(program, tmp_path):
    readings = planted.fleet(1, days=26).drop(columns="meter")
    readings.loc[5, "load"] = None
    zoned = readings.assign(time=readings["time"].dt.tz_localize("Asia/Tokyo"))
    zoned.to_parquet(tmp_path / "readings")
    [expected] = program("profile", "readings", "--out", "model.json")
    for table in (
        readings.sample(frac=1, random_state=0),
        zoned,
        readings.set_index("time")["load"].rename(None).rename_axis(None),
        pl.from_pandas(zoned),
    ):
        profiles = weigh.profile(table)
        assert expected | profiles.only == expected
    assert profiles.only.day_types[0]["days"] == ["Mon", "Tue", "Wed", "Thu", "Fri"]

    times = ["2025-04-07 12:00", "2025-04-06 12:00", None]
    for copy in (
        pickle.loads(pickle.dumps(profiles)),
        weigh.Profiles.load(tmp_path / "model.json"),
    ):
        np.testing.assert_allclose(copy.predict(times).prediction, [90, 20, np.nan], rtol=0.05)


def test_one_bad_meter_does_not_stop_the_fleet():
    readings = planted.fleet(3, days=14)
    readings.loc[readings["meter"] == 1, "load"] = None
    with pytest.warns(UserWarning, match="meter 1: "):
        profiles = weigh.profile(readings, meter="meter")
    assert (list(profiles), list(profiles.errors)) == (["0", "2"], ["1"])
    said = profiles.predict(["2025-04-07 12:00"] * 3, meter=[0, 1, 2]).prediction
    np.testing.assert_allclose(said, [90, np.nan, 270], rtol=0.05)
    with pytest.raises(ValueError, match="another but not its load; give meter="):
        weigh.profile(readings)
    with pytest.raises(ValueError, match="meter="):
        profiles.predict(["2025-04-07 12:00"])
