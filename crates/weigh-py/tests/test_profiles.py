"""Load profiles with weather, registers and states, beside the program's."""

import numpy as np
import pandas as pd
import pytest
import weigh

HOURS = pd.date_range("2025-03-03", periods=42 * 24, freq="h")


def heated_office():
    degrees = HOURS.day_of_year * 7 % 25
    off = HOURS.day == 19
    busy = (HOURS.day_of_week < 5) & (HOURS.hour >= 8) & (HOURS.hour < 18) & ~off
    load = 20 + 70 * busy + 2 * np.maximum(15 - degrees, 0)
    return pd.DataFrame({"time": HOURS, "kW": load, "out": degrees, "off": off})


def test_weather_and_holidays_give_the_profile_of_the_program(program, tmp_path):
    heated_office().to_csv(tmp_path / "t.csv", index=False)
    [expected] = program("profile", "t.csv", "--temperature", "out", "--holiday", "off")
    profiles = weigh.profile(pd.read_csv(tmp_path / "t.csv"), temperature="out", holiday="off")
    assert expected | profiles.only == expected
    assert "Each degree below 15 adds 2." in str(profiles)

    noons = ["2025-05-05 12:00", "2025-05-06 12:00", "2025-05-07 12:00"]
    said = profiles.predict(noons, temperature=[20, 5, 20], holiday=[False, False, True])
    np.testing.assert_allclose(said.prediction, [90, 110, 20], rtol=0.01)
    with pytest.warns(UserWarning, match="no temperature for 3 rows.*temperature="):
        profiles.predict(noons, holiday=False)


def test_python_warns_of_what_the_program_notes():
    load = pd.Series(20 + 70 * (HOURS.hour // 12), HOURS)
    with pytest.warns(UserWarning, match="register's total.*register="):
        register = weigh.profile(load.cumsum())
    assert register.predict("2025-05-05 18:00").prediction == [90]

    utc = load.tz_localize("Asia/Tokyo").tz_convert("UTC")
    with pytest.warns(UserWarning, match="UTC.*time_zone="):
        weigh.profile(utc)
    assert weigh.profile(utc, time_zone="Asia/Tokyo").only == weigh.profile(load).only


def test_a_state_is_shared_with_the_program(program, tmp_path):
    readings, named = heated_office(), {"temperature": "out", "holiday": "off"}
    weigh.profile(readings[:300], state=tmp_path / "state", **named)
    readings[300:700].to_csv(tmp_path / "t.csv", index=False)
    program("profile", "t.csv", "--state", "state")
    resumed = weigh.profile(readings[700:], state=tmp_path / "state").only
    assert resumed.pop("closed_through")
    assert resumed == weigh.profile(readings, **named).only
    with pytest.raises(ValueError, match="tolerance="):
        weigh.profile(readings, state=tmp_path / "state", tolerance=0.2)
