"""Each table of conformance_tables.py gives the same model and predictions by every route.

The program on Parquet is the reference. Predictions are compared as data frames with the column
`prediction`, and whichever of `total` and the probabilities `p(class)` both routes give.
"""

import json
import pickle
import subprocess

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import weigh
import weigh.dask
from conformance_tables import TABLES
from conftest import PROGRAM
from databases import DATABASES, TABLE
from distributed import Client

NEW_ROWS = 120


class Case:
    """A table, its files, and what the program makes of them."""

    def __init__(self, table, folder):
        self.table, self.folder = table, folder
        self.known = table.make(np.random.default_rng(1), table.rows)
        self.new = table.make(np.random.default_rng(2), NEW_ROWS).drop(columns="y")
        self.new = table.new(self.new) if table.new else self.new
        for name, rows in (("known", self.known), ("new", self.new)):
            rows.to_csv(folder / f"{name}.csv", index=False)
            rows.to_parquet(folder / f"{name}.parquet")
        self.text = self.learn("parquet", "model.json")
        self.said = self.predict("model.json", "parquet")

    def run(self, *arguments, program=PROGRAM):
        command = [program, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def learn(self, kind, out):
        flags = [flag(name, value) for name, value in self.table.settings.items()]
        self.run("learn", f"known.{kind}", "--target=y", "--folds=0", f"--out={out}", *flags)
        return self.run("show", out).rstrip()

    def predict(self, model, kind):
        lines = self.run("predict", model, f"new.{kind}", "--json", "--reasons=2").splitlines()
        rows = [json.loads(line) for line in lines]
        for row in rows:
            row |= reasons_of([(it["reason"], it["points"]) for it in row["reasons"]])
        return pd.DataFrame([row | columns_of(row.get("probabilities", {})) for row in rows])

    def assert_reasons(self, said):
        said = pd.DataFrame(said).reset_index(drop=True)
        for rank in (1, 2):
            ours, theirs = (
                rows[f"reason_{rank}"].fillna("").tolist() for rows in (said, self.said)
            )
            assert ours == theirs, self.text
            ours, theirs = (pd.to_numeric(rows[f"points_{rank}"]) for rows in (said, self.said))
            np.testing.assert_allclose(ours, theirs, 1e-5, 1e-4)

    def text_of(self, fitted):
        fitted.save(self.folder / "fitted.json")
        return self.run("show", "fitted.json").rstrip()

    @property
    def estimator(self):
        return weigh.RuleClassifier if "probabilities" in self.said else weigh.RuleRegressor

    def assert_predicts(self, said, *besides):
        """`besides` is how the names of more columns start that `said` must have."""
        said = pd.DataFrame(said).reset_index(drop=True)
        besides += ("low", "high") if besides else ()
        wanted = [name for name in self.said if name.startswith(("prediction", *besides))]
        for name in wanted:
            ours, theirs = said[name], self.said[name]
            if theirs.dtype.kind in "fi":
                # A database computes with a 32-bit float as it is, and weigh with its digits.
                np.testing.assert_allclose(ours.astype(float), theirs, 1e-5, 1e-5, err_msg=name)
            elif theirs.notna().any():
                assert ours.astype(str).tolist() == theirs.tolist(), self.text


def flag(name, value):
    if isinstance(value, dict):
        value = [f"{key}={number}" for key, number in value.items()]
    name = name.replace("_", "-")
    if value is True:
        return f"--{name}"
    return f"--{name}={','.join(map(str, value)) if isinstance(value, list) else value}"


def reasons_of(pairs):
    columns = {}
    for rank, (reason, points) in enumerate([*pairs, (None, None), (None, None)][:2], 1):
        columns |= {f"reason_{rank}": reason, f"points_{rank}": points}
    return columns


def columns_of(probabilities):
    return {f"p({name})": share for name, share in probabilities.items()}


@pytest.fixture(scope="module", params=TABLES)
def case(request, tmp_path_factory):
    return Case(TABLES[request.param], tmp_path_factory.mktemp(request.param))


@pytest.fixture(scope="module")
def fitted(case):
    estimator = case.estimator(**case.table.settings)
    return estimator.fit(case.known.drop(columns="y"), case.known["y"])


def test_the_program_learns_what_was_planted_from_each_format(case):
    assert all(words in case.text for words in case.table.says), case.text
    assert case.said["prediction"].nunique() > 1
    for kind in set(case.table.formats) - {"parquet"}:
        # A model spells a truth as its file does.
        assert (
            case.learn(kind, "other.json").replace("True", "true").replace("False", "false")
            == case.text
        )
        case.assert_predicts(case.predict("model.json", kind), "p(", "total")


def test_the_library(case):
    settings = {
        name: list(value.items()) if isinstance(value, dict) else value
        for name, value in case.table.settings.items()
    }
    example = PROGRAM.parent / "examples" / f"predict{PROGRAM.suffix}"
    told = case.run("known.parquet", "y", "new.parquet", json.dumps(settings), program=example)
    assert json.loads(told)["text"] == case.text
    case.assert_predicts(json.loads(told)["rows"], "p(")


def test_a_text_of_rules(case):
    (case.folder / "rules.txt").write_text(case.run("show", "model.json", "--as=rules"), "utf-8")
    case.assert_predicts(case.predict("rules.txt", "parquet"), "p(", "total")
    case.assert_reasons(case.predict("rules.txt", "parquet"))
    loaded = case.estimator.load(case.folder / "rules.txt")
    case.assert_predicts({"prediction": loaded.predict(case.new)})


def test_python_in_bulk(case, fitted):
    assert case.text_of(fitted) == case.text
    for model in (fitted, pickle.loads(pickle.dumps(fitted))):
        if "duration" in case.table.settings:
            more = {}
        elif case.estimator is weigh.RuleRegressor:
            more = dict(zip(("low", "high"), model.predict_interval(case.new).T, strict=True))
        else:
            shares = model.predict_proba(case.new).T
            more = columns_of(dict(zip(model.classes_, shares, strict=True)))
        case.assert_predicts({"prediction": model.predict(case.new)} | more, "p(")
    case.assert_predicts(fitted.explain(case.new), "p(", "total")
    case.assert_reasons(fitted.explain(case.new))


def test_python_by_row(case, fitted):
    if case.estimator is weigh.RuleRegressor:
        said = [fitted.predict(case.new[place : place + 1])[0] for place in range(NEW_ROWS)]
    else:
        said = [fitted.predict_one(row) for row in case.new.to_dict("records")]
    case.assert_predicts({"prediction": said})


@pytest.fixture(scope="module")
def client():
    loopback = {
        "protocol": "tcp://",
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with Client(processes=False, n_workers=1, threads_per_worker=1, **loopback) as client:
        yield client


def test_dask(case, client):
    # Dask would make a string of each decimal or list.
    kinds = {pd.api.types.infer_dtype(column) for _, column in case.known.items()}
    with dask.config.set({"dataframe.convert-string": kinds.isdisjoint({"decimal", "mixed"})}):
        known, new = (dd.from_pandas(rows, 2) for rows in (case.known, case.new))
    spread = weigh.dask.fit(known, "y", client=client, **case.table.settings)
    assert case.text_of(spread) == case.text
    case.assert_reasons(spread.explain(case.new))
    said = weigh.dask.predict(spread, new).compute(scheduler="sync")
    case.assert_predicts({"prediction": said})


@pytest.mark.parametrize("database", DATABASES)
def test_sql(case, database):
    for dialect in {"standard", database} & set(case.table.dialects):
        query = case.run(
            "show",
            "model.json",
            "--as=sql",
            f"--table={TABLE}",
            f"--dialect={dialect}",
            "--reasons=2",
        )
        said = DATABASES[database](query, case.new).sort_values("place")
        case.assert_predicts(said.assign(total=said.get("prediction_total")), "p(", "total")
        case.assert_reasons(said)


def test_exported_python(case):
    module = {}
    exec(case.run("show", "model.json", "--as=python"), module)

    def besides(row):
        if "interval" in module:
            return dict(zip(("low", "high"), module["interval"](row), strict=True))
        return columns_of(module["probabilities"](row)) if "probabilities" in module else {}

    sources = [case.new.to_dict("records")]
    if "csv" in case.table.formats:
        texts = pd.read_csv(case.folder / "new.csv", dtype=str, keep_default_na=False)
        sources.append(texts.to_dict("records"))
    for rows in sources:
        total = module.get("total", lambda row: None)
        said = [
            {"prediction": module["predict"](row), "total": total(row)} | besides(row)
            for row in rows
        ]
        case.assert_predicts(said, "p(", "total")
        case.assert_reasons([reasons_of(module["reasons"](row)) for row in rows])


def test_the_chance_within_a_time_is_the_same_by_every_route(tmp_path):
    case, module = Case(TABLES["times_to_an_event"], tmp_path), {}
    query = case.run("show", "model.json", "--as=sql", f"--table={TABLE}")
    by_sql = DATABASES["sqlite"](query, case.new).sort_values("place").filter(like="p(by ")
    fitted = weigh.RuleRegressor.load(tmp_path / "model.json")
    exec(fitted.to_python(), module)
    assert by_sql.shape[1] == 3
    for name, chances in by_sql.items():
        time = float(name.removeprefix("p(by ").removesuffix(")"))
        lines = case.run("predict", "model.json", "new.csv", "--json", f"--within={time}")
        spread = weigh.dask.predict(fitted, dd.from_pandas(case.new, 2), within=time)
        for said in (
            [json.loads(line)["prediction"] for line in lines.splitlines()],
            [module["within"](row, time) for row in case.new.to_dict("records")],
            fitted.predict(case.new, within=time),
            spread.compute(scheduler="sync"),
        ):
            np.testing.assert_allclose(said, chances, 1e-5)
