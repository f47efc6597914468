"""A cell means the same in every format, and in Python."""

import datetime
import json
import pickle
import sqlite3
import warnings
from contextlib import closing

import dask.dataframe as dd
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
import weigh.dask
from distributed import Client
from weigh import RuleClassifier

ROWS = 400


def typed_table(rng):
    """A column of each type, and for each a test that a rule can make of it."""
    minutes = pd.to_timedelta(rng.integers(60 * 1440, size=ROWS), unit="min")
    table = pd.DataFrame(
        {
            "amount": rng.integers(-5000, 5000, ROWS) / 100,
            "share": (rng.integers(100, size=ROWS) / 100).astype("float32"),
            "branch": rng.integers(12, size=ROWS),
            "zip": rng.choice(["02134", "07030", "10001", "60614"], ROWS),
            "home": rng.choice(["rent", "Rent", "own", "OWN", "other"], ROWS),
            "member": rng.random(ROWS) < 0.5,
            "left": pd.Timestamp("2024-02-01") + minutes,
            "opens": [datetime.time(*divmod(m, 60)) for m in rng.integers(1, 1440, ROWS)],
            "wait": pd.to_timedelta(rng.integers(200_000, size=ROWS), unit="s"),
        }
    )
    tests = [
        table["amount"] > 10,
        table["share"] > np.float32(0.3),
        table["branch"].isin([2, 5, 9]),
        table["zip"] == "02134",
        table["home"].str.lower() == "rent",
        table["member"],
        table["left"].dt.day_of_week > 4,
        table["left"].dt.hour > 15,
        table["opens"] > datetime.time(13),
        table["wait"] > pd.Timedelta(days=1),
    ]
    for name in ("amount", "home", "left", "wait"):
        table[name] = table[name].mask(rng.random(ROWS) < 0.02)
    return table, tests


def write_each_way(table, folder):
    """Each writer is the one that users have, and spells the cells in its own way."""
    table.to_csv(folder / "t.csv", index=False)
    table.to_parquet(folder / "t.parquet")
    pl.from_pandas(table).write_parquet(folder / "polars.parquet")
    table = table.assign(share=table["share"].astype(str).astype(float)).astype(object)
    rows = table.where(table.notna(), None).to_dict("records")
    (folder / "t.jsonl").write_text("".join(json.dumps(row, default=str) + "\n" for row in rows))
    book = openpyxl.Workbook()
    for cells in [table.columns, *(row.values() for row in rows)]:
        book.active.append(list(cells))
    book.save(folder / "t.xlsx")
    return ["t.csv", "t.parquet", "polars.parquet", "t.jsonl", "t.xlsx"]


@pytest.mark.filterwarnings("ignore:.*in several ways")
@pytest.mark.parametrize("seed", range(5))
def test_a_random_typed_table_gives_the_same_rules_and_predictions(seed, program, tmp_path):
    rng = np.random.default_rng(seed)
    X, tests = typed_table(rng)
    # Over the seeds, each test is planted once.
    y = np.where(tests[seed] | tests[-1 - seed], "high", "low")
    files = write_each_way(X.assign(y=y), tmp_path)
    ours = RuleClassifier().fit(X, y)
    expected = ours.predict(X).tolist()
    assert np.mean(expected == y) > 0.95
    ours.save(tmp_path / "ours.json")
    for file in files:
        program("learn", file, "--target", "y", "--folds", 0, "--out", "theirs.json")
        theirs = RuleClassifier.load(tmp_path / "theirs.json")
        # A file spells a truth as its writer does.
        assert str(theirs).lower() == str(RuleClassifier.load(tmp_path / "ours.json")).lower(), file
        assert theirs.predict(X).tolist() == expected, file
        said = program("predict", "ours.json", file)
        assert [line["prediction"] for line in said] == expected, file
    assert [ours.predict_one(row) for row in X[:50].to_dict("records")] == expected[:50]


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_an_ordered_category_is_cut_in_its_order_also_in_parquet(library, program, tmp_path):
    levels = ["AAA", "AA", "A", "BBB", "BB", "B", "CCC", "CC", "C", "D"]
    ranks = np.random.default_rng(0).choice([0, 1, 2, 3, 4, 5, 6, 8, 9], 300)
    grades, y = np.array(levels)[ranks], np.where(ranks > 5, "bad", "good")
    if library == "pandas":
        X = pd.DataFrame({"grade": pd.Categorical(grades, levels, ordered=True)})
        X.assign(y=y).to_parquet(tmp_path / "t")
    else:
        X = pl.DataFrame({"grade": pl.Series(grades, dtype=pl.Enum(levels))})
        X.with_columns(y=y).write_parquet(tmp_path / "t")
    program("learn", "t", "--target", "y", "--folds", 0, "--out", "model.json")
    for model in RuleClassifier().fit(X, y), RuleClassifier.load(tmp_path / "model.json"):
        assert model.conditions_ == 1
        assert model.predict({"grade": ["CC", "b"]}).tolist() == ["bad", "good"]
        with pytest.warns(UserWarning, match='no place in its order.*"E"'):
            model.predict({"grade": ["E"]})


def test_columns_that_are_named_by_numbers_are_found_by_them():
    values = np.random.default_rng(0).normal(size=(200, 3)).round(2)
    for names in [2021, 2022, 2023], [0, 1, 2], [1, 0, 2]:
        X, y = pd.DataFrame(values, columns=names), values[:, 1] > 0
        model = RuleClassifier().fit(X, y)
        assert model.score(X[sorted(names)], y) == model.score(X[names[1:] + names[:1]], y) == 1
        assert [model.predict_one(row) for row in X[:9].to_dict("records")] == y[:9].tolist()


def test_labels_in_several_spellings_are_one_class_unless_case_is_kept():
    X = np.arange(120).reshape(-1, 1) % 40
    y = np.where(X[:, 0] > 19, ["yes", "yes", "YES"] * 40, "no")
    with pytest.warns(UserWarning, match='read "YES" as "yes"; give keep_case=True'):
        model = RuleClassifier().fit(X, y)
    assert model.classes_.tolist() == ["no", "yes"]
    assert RuleClassifier(keep_case=True).fit(X, y).classes_.tolist() == ["YES", "no", "yes"]


def test_a_far_code_is_warned_of_at_the_callers_line_and_its_remedy_works():
    scores = np.where(np.arange(400) % 10, np.arange(400) * 7 % 550 + 300, -999)
    X, y = {"score": scores}, scores > 600
    with pytest.warns(UserWarning, match=r'give missing=\["-999"\]') as warned:
        RuleClassifier().fit(X, y)
    assert {warning.filename for warning in warned} == {__file__}
    model = RuleClassifier(missing=["-999"]).fit(X, y | (scores == -999))
    assert model.predict({"score": [-999, None, 400]}).tolist() == [True, True, False]


def test_a_stream_reads_dates_and_spellings_by_the_row_and_by_the_table():
    rng = np.random.default_rng(0)
    at = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(900) * 97, unit="min")
    X = pd.DataFrame({"at": at, "home": rng.choice(["rent", "RENT", "own"], 900)})
    y = (at.day_of_week > 4) | (X["home"] != "own")
    by_row, by_table = RuleClassifier(), RuleClassifier()
    for row, label in zip(X.to_dict("records"), y, strict=True):
        by_row.learn_one(row, label)
    with pytest.warns(UserWarning, match="several ways"):
        by_table.partial_fit(X, y)
    later = {
        "at": pd.to_datetime(["2031-05-03", "2031-05-05", "2031-05-05"]),
        "home": ["own", "own", "Rent"],
    }
    for model in by_row, by_table:
        assert "weekday(at)" in str(model)
        assert model.predict(later).tolist() == [True, False, True]


def test_partitions_that_spell_a_value_differently_agree_on_one_spelling():
    home = np.tile(["rent", "own", "free"], 200)
    rows = pd.DataFrame({"home": home, "y": np.where(home == "rent", "yes", "no")})
    rows = pd.concat([rows, rows.map(str.upper)], ignore_index=True).assign(nothing=None)
    loopback = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": None}
    loopback["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with Client(processes=False, n_workers=1, **loopback) as client:
        model = weigh.dask.fit(dd.from_pandas(rows, 2), "y", client=client, independent=True)
    assert model.conditions_ == 1
    assert [said.lower() for said in model.predict({"home": ["Rent", "own"]})] == ["yes", "no"]


def learned_by_row(cells, y):
    model = RuleClassifier()
    for cell, label in zip(cells, y, strict=True):
        model.learn_one({"x": cell}, label)
    return model


@pytest.mark.parametrize("spelling", ["{} kg", "${}", "{}%"])
def test_single_rows_read_a_number_with_a_unit_as_a_number(spelling):
    sizes = np.random.default_rng(0).integers(1, 100, 300)
    model = learned_by_row(map(spelling.format, sizes), sizes > 50)
    assert [model.predict_one({"x": spelling.format(x)}) for x in (20.5, 80.5)] == [False, True]


@pytest.mark.parametrize("whole", [int, np.int64])
def test_single_rows_keep_huge_whole_numbers_apart(whole):
    ends = np.random.default_rng(0).integers(3, size=300)
    model = learned_by_row([whole(2**60 + end) for end in ends], ends == 1)
    assert [model.predict_one({"x": 2**60 + end}) for end in range(3)] == [False, True, False]


def test_another_unit_than_the_learned_one_is_named_by_every_route():
    sizes = np.random.default_rng(0).integers(1, 100, 300)
    X, y = {"x": [f"{size} kg" for size in sizes]}, sizes > 50
    streams = [learned_by_row(X["x"], y), RuleClassifier().partial_fit(X, y)]
    for model in RuleClassifier().fit(X, y), *streams:
        with pytest.warns(UserWarning, match='in "g", but the model was learned in "kg"'):
            model.predict({"x": ["90 g"]})
    for model in streams:
        with pytest.raises(ValueError, match=r'"kg".*"g"'):
            pickle.loads(pickle.dumps(model)).predict_one({"x": "90 g"})
        with pytest.raises(ValueError, match=r'"kg".*"g"'):
            model.partial_fit({"x": ["90 g", "80 g", "70 g"]}, [True] * 3)


@pytest.mark.parametrize(
    "cell",
    [
        lambda s: datetime.time(s // 3600, s // 60 % 60, s % 60),
        lambda s: pd.Timedelta(s, "s"),
        float,
    ],
)
def test_one_value_near_zero_is_no_change_of_unit(cell):
    seconds = np.random.default_rng(0).integers(86_400, size=300)
    model = RuleClassifier().fit(pd.DataFrame({"x": map(cell, seconds.tolist())}), seconds > 40_000)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert not model.predict_one({"x": cell(5)})


def exported(model):
    module = {}
    exec(model.to_python(), module)
    return module["predict"]


def test_the_exports_read_a_trailing_minus():
    model = RuleClassifier.from_rules("y is owed if x < -5, else fine")
    cells, expected = ["637.00-", "$1,200.50-", "2-", "637.00"], ["owed", "owed", "fine", "fine"]
    assert model.predict({"x": cells}).tolist() == expected
    assert [exported(model)({"x": cell}) for cell in cells] == expected
    with closing(sqlite3.connect(":memory:")) as database:
        pd.DataFrame({"x": cells}).to_sql("t", database, index=False)
        assert [row[-1] for row in database.execute(model.to_sql("t", dialect="text"))] == expected


def test_exported_python_reads_the_dates_that_the_program_does():
    rules = "y is hit if 2023-02-01 < x <= 2023-02-26 AND hour(x) < 12, else miss"
    predict = exported(RuleClassifier.from_rules(rules))
    for spelling in ["%d-%b-%Y", "%a, %b %d, %Y", "%Y/%m/%d", "%d %B %y", "%d%b%Y", "%Y%m%d"]:
        days = [datetime.date(2023, 2, day).strftime(spelling) for day in (1, 2, 26, 27)]
        assert [predict({"x": day}) for day in days] == ["miss", "hit", "hit", "miss"], spelling
    cells = ["Feb 3, 2023 3:30 AM", "Feb 3, 2023 3:30 PM", "2023-02-03 09:00 CET", "NA"]
    assert [predict({"x": cell}) for cell in cells] == ["hit", "miss", "hit", "miss"]
    first = exported(RuleClassifier.from_rules("y is hit if 2021-04-30 < x <= 2021-05-01, else no"))
    assert first({"x": "May 2021"}) == "hit"
    with pytest.raises(ValueError, match="cannot be read as a date"):
        predict({"x": "01/02/2023"})
