import os
import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import planted
import pytest
import weigh.dask
from distributed import Client, LocalCluster
from weigh import RuleClassifier, _core


@pytest.fixture(scope="module")
def client():
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as client,
    ):
        yield client


def local(data, **parameters):
    return RuleClassifier(**parameters).fit(data.drop(columns="label"), data["label"])


def test_a_fit_gives_the_local_rules_although_a_worker_is_killed(client, monkeypatch):
    data = planted.table(8000)[["c1", "c2", "label"]]
    pids, merge, rounds = client.run(os.getpid), _core.merge, []

    def merge_and_kill(answers, *question):
        rounds.append(len(answers))
        if len(rounds) == 10:
            holder = next(worker for worker, keys in client.has_what().items() if keys)
            os.kill(pids[holder], 9)
        return merge(answers, *question)

    monkeypatch.setattr(_core, "merge", merge_and_kill)
    model = weigh.dask.fit(dd.from_pandas(data, npartitions=8), "label", form="formula")
    assert len(rounds) > 10 and client.run(os.getpid) != pids
    assert (str(model), model.conditions_) == (str(local(data, form="formula")), 2)


def test_partitions_may_be_empty_or_lack_a_class_or_a_category(client, monkeypatch):
    data = planted.table(3000)[["c1", "c2", "label"]]
    data = data.sort_values(["label", "c1"], ignore_index=True)
    data["label"] = data["label"].map({"no": 10, "yes": 9})
    weights = 1 + data.index % 2
    parts = [
        data.assign(w=weights)[start:end]
        for start, end in [(0, 0), (0, 500), (500, 2900), (2900, 3000)]
    ]
    monkeypatch.setattr(weigh.dask, "FAN_IN", 2)
    spread = dd.from_map(lambda part: part, parts)
    model = weigh.dask.fit(spread, "label", weights="w", form="formula")
    expected = RuleClassifier(form="formula").fit(data[["c1", "c2"]], data["label"], weights)
    assert (str(model), model.conditions_) == (str(expected), 2)

    pd.testing.assert_series_equal(
        weigh.dask.predict(model, spread).compute(),
        pd.Series(model.predict(data), name="prediction"),
    )
    shares = weigh.dask.predict_proba(model, spread).compute()
    assert np.array_equal(shares[["9", "10"]], model.predict_proba(data))


@pytest.mark.parametrize(("originals", "copies"), [(100, 20), (2000, 4)])
def test_copies_in_different_partitions_count_once(client, originals, copies):
    once = planted.table(originals)[["n0", "n1", "n2"]]
    data = pd.concat([once.assign(label=once["n0"] > 0.5)] * copies, ignore_index=True)
    with pytest.warns(UserWarning, match="copies count together"):
        there, here = weigh.dask.fit(dd.from_pandas(data, npartitions=copies), "label"), local(data)
    assert there.rules_[0].text == here.rules_[0].text
    assert there.rules_[0].reliability == pytest.approx(here.rules_[0].reliability, abs=0.005)
    assert there.rules_[0].reliability < 1 - 10 / originals


def test_an_error_on_a_worker_is_raised_as_it_is(client):
    data = dd.from_pandas(
        pd.DataFrame({"x": [1, 2, 3, 4], "y": ["a", "b", "a", None]}), npartitions=2
    )
    with pytest.raises(ValueError, match="no label"):
        weigh.dask.fit(data, "y")
    with pytest.raises(ValueError, match="no column is named 'z'"):
        weigh.dask.fit(data, "z")


def test_a_partition_answers_the_same_after_it_is_spilled():
    data = planted.table(2000)[["n0", "c0", "label"]]
    rows, options = (
        weigh.dask._hold(data, 0, ("label", None), weigh.RuleClassifier()._options(), ()),
        RuleClassifier(form="formula")._options(),
    )
    model, _ = _core.learn_partitions(
        lambda question, _: _core.merge(
            [pickle.loads(pickle.dumps(rows)).core.answer(question)], question
        ),
        options,
    )
    assert model.rules() == [rule.text for rule in local(data, form="formula").rules_]


def test_a_thousand_meters_give_the_profiles_of_the_program(client, program, tmp_path):
    readings = planted.fleet(1000, days=8)
    readings.to_parquet(tmp_path / "fleet")
    lines = program("profile", "fleet", "--meter", "meter", "--out", "theirs.json")
    profiles = weigh.dask.profile(dd.from_pandas(readings, npartitions=8), meter="meter")
    assert len(profiles) == 1000
    assert [line | profiles[line["meter"]] for line in lines] == lines
    profiles.save(tmp_path / "ours.json")
    assert (tmp_path / "ours.json").read_text() == (tmp_path / "theirs.json").read_text()


def test_one_partition_shows_the_order_of_day_and_month_for_all(client, tmp_path):
    days = pd.date_range("2024-01-01", periods=364).to_series().sort_values(key=lambda d: d.dt.day)
    weekend = (days.dt.weekday > 4).astype(int)
    data = pd.DataFrame({"day": days.dt.strftime("%d/%m/%Y"), "y": weekend}).reset_index(drop=True)
    spread = dd.from_pandas(data, 4)
    model = weigh.dask.fit(spread, "y")
    assert weigh.dask.predict(model, spread).compute().tolist() == weekend.tolist()
    weigh.dask.predict_proba(model, spread).to_parquet(tmp_path / "shares")
    assert (pd.read_parquet(tmp_path / "shares")["1"] > 0.5).tolist() == (weekend == 1).tolist()


def test_folds_hold_out_whole_keys_as_in_memory_and_check_judges_the_promise(client):
    rng, store = np.random.default_rng(0), np.repeat(np.arange(60), 20)
    x = rng.random(1200).round(3)
    data = pd.DataFrame({"store_id": store, "x": x, "label": (x > 0.5) != (store < 6)})
    there = weigh.dask.fit(dd.from_pandas(data, npartitions=3), "label", folds=5)
    assert there.findings_["validation"]["scheme"] == "unseen_units"
    assert there.reliability_ == pytest.approx(local(data, folds=5).reliability_)
    assert weigh.check(there, data.assign(label=~data["label"]))["verdict"] == "broken"
