import pickle
import warnings

import numpy as np
import pandas as pd
import planted
import pytest
from river import evaluate, metrics, preprocessing
from weigh import RuleClassifier


@pytest.fixture(scope="module")
def rows():
    """The concept changes halfway, and a column is empty at first."""
    data = planted.table(2000)[["n0", "n1", "c0"]]
    label = np.where(data.index < 1000, data["n0"] > 0.5, data["c0"] == "b")
    return data.assign(n1=data["n1"].where(data.index > 150)), pd.Series(label, name="y").astype(
        int
    )


def test_batches_and_single_rows_give_the_results_of_the_program(rows, program, tmp_path):
    X, y = rows
    X.assign(y=y).to_csv(tmp_path / "rows.csv", index=False)
    [expected] = program("stream", "rows.csv", "--target", "y", "--predictions", "said.csv")
    del expected["input"]
    assert expected["change_count"] == 1

    batched = RuleClassifier()
    for start in range(0, len(X), 130):
        batched.partial_fit(X[start : start + 130], y[start : start + 130])
        batched = pickle.loads(pickle.dumps(batched))
    assert batched.findings_ == expected
    assert batched.score(X[1000:], y[1000:]) == 1

    single, said = RuleClassifier(), []
    for x, label in zip(X.to_dict("records"), y, strict=True):
        x = {name: value for name, value in x.items() if value == value}
        said.append(single.predict_one(x))
        single.learn_one(x, label)
    assert single.findings_ == expected
    assert said == [None, *pd.read_csv(tmp_path / "said.csv")["prediction"][1:]]
    assert "c0" in str(single)


def test_one_row_is_predicted_as_in_a_table(rows):
    X, y = rows
    for model in (
        RuleClassifier().fit(X, y),
        RuleClassifier().partial_fit(X, y, classes=[-1, 0, 1]),
    ):
        for x, shares in zip(X[:20].to_dict("records"), model.predict_proba(X[:20]), strict=True):
            assert model.predict_proba_one(x) == dict(zip(model.classes_, shares, strict=True))
            assert model.predict_one(x | {"other": 1}) == model.classes_[shares.argmax()]
    assert model.classes_.tolist() == [-1, 0, 1]


def test_a_model_of_an_array_takes_the_numbers_of_its_columns_as_keys():
    X, y = [[0], [1]] * 100, ["no", "yes"] * 100
    streamed = RuleClassifier().partial_fit(X, y)
    streamed.learn_one({0: 1}, "yes")
    for model in (RuleClassifier().fit(X, y), streamed):
        assert [model.predict_one({0: value}) for value in (0, 1)] == ["no", "yes"]


def test_a_bad_row_loses_nothing(rows):
    X, y = rows
    model = RuleClassifier().partial_fit(X[:300], y[:300])
    before = model.findings_
    with pytest.raises(ValueError, match='index 1: column "n0"'):
        model.partial_fit(X[:2].assign(n0=[None, "high"]), [0, 7])
    for attempt in (
        lambda: model.learn_one({"n0": "high"}, 7),
        lambda: model.predict_one({"n0": "high"}),
    ):
        with pytest.raises(ValueError, match='"n0"'):
            attempt()
    with pytest.raises(ValueError, match="mix"):
        model.learn_one({"n0": 0.5}, "one")
    assert (model.findings_, model.classes_.tolist()) == (before, [0, 1])


def sticky(count):
    """A label that lasts some twenty rows, and a column that shows it on two rows in three."""
    random = np.random.default_rng(0)
    y = np.cumsum(random.random(count) < 0.05) % 2
    return [({"hint": float(label + random.normal())}, int(label)) for label in y]


def test_river_scores_the_learner_alone_and_in_a_pipeline():
    pipeline = preprocessing.StandardScaler() | RuleClassifier(max_conditions=9)
    assert pipeline.clone()[-1].max_conditions == 9
    for model, metric in (RuleClassifier(), metrics.Accuracy()), (pipeline, metrics.ROCAUC()):
        assert evaluate.progressive_val_score(sticky(1000), model, metric).get() > 0.9


def test_rows_that_come_before_their_labels_are_predicted_as_a_table_is():
    model = RuleClassifier()
    evaluate.progressive_val_score(sticky(1000), model, metrics.Accuracy())
    assert "previous" in str(model)
    table = pd.DataFrame({"hint": [0.5, -1.0, 2.0, -1.0, 2.0]})
    assert [model.predict_one(x) for x in table.to_dict("records")][1:] == [0, 1, 0, 1]
    assert model.predict(table).tolist()[1:] == [0, 1, 0, 1]
    assert model.reliability_ < 0.7


def test_a_column_of_the_rules_that_seems_misspelt_gets_a_warning(rows):
    X, y = rows
    X, y = X[:900].rename(columns={"n0": "income"}), y[:900]
    for model in RuleClassifier().fit(X, y), RuleClassifier().partial_fit(X, y):
        with pytest.warns(UserWarning, match="'income'.*'Incme'"):
            model.predict_one({"Incme": 0.9})
        with warnings.catch_warnings(action="error"):
            assert model.predict_one({"other": 1, "incomes": 0.1, "income": 0.9}) == 1
            model.predict_one({"other": 1})


def test_river_can_report_the_memory(capsys):
    from river import evaluate, metrics

    rows = [({"x": row % 7}, row % 7 > 3) for row in range(100)]
    evaluate.progressive_val_score(
        rows, RuleClassifier(), metrics.Accuracy(), print_every=50, show_memory=True
    )
    assert "KiB" in capsys.readouterr().out


@pytest.mark.parametrize("scaled", [False, True])
def test_with_a_delay_the_learner_scores_itself_as_river_does(scaled):
    model = RuleClassifier()
    learner = preprocessing.StandardScaler() | model if scaled else model
    live = evaluate.progressive_val_score(sticky(1500), learner, metrics.Accuracy(), delay=60).get()
    # river leaves out the first rows, of which nothing could be said.
    assert model.findings_.overall_accuracy == pytest.approx(live * 1440 / 1500, abs=0.02)
    assert model.reliability_ < live and live > 0.6


def test_a_label_with_an_id_needs_no_cells_and_counts_once():
    model, rows = RuleClassifier(), [{"x": place * 7 % 10} for place in range(200)]
    for place, x in enumerate(rows):
        model.predict_one(x, id=place)
        if place >= 20:
            for _ in range(2):
                model.learn_one({}, rows[place - 20]["x"] > 4, id=place - 20)
    assert (model.findings_.labelled_rows, model.findings_.late["waiting"]) == (180, 20)
    assert model.predict(pd.DataFrame({"x": [1, 8]})).tolist() == [False, True]
    with pytest.warns(UserWarning, match='"x" has been empty'):
        for place in range(40):
            model.predict_one({}, id=f"new {place}")


def test_one_long_run_of_a_class_is_no_promise():
    model, rows, promises = RuleClassifier(), sticky(3000), []
    rows += [({"hint": x["hint"] - 1}, 1) for x, _ in rows[:200]]
    for place, (x, _) in enumerate(rows):
        model.predict_one(x)
        if place >= 60:
            model.learn_one(*rows[place - 60])
        if place >= 3000 and model.findings_.predictor == "commonest":
            promises.append((model.findings_.steady_reliability, model.reliability_))
    steady, promised = np.max(promises, axis=0)
    assert steady > 0.7 and promised == 0
