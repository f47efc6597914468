"""An exported query agrees with `predict` or fails, on random tables in every database."""

import datetime
import unicodedata
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from databases import DATABASES, TABLE
from weigh import RuleClassifier, RuleRegressor

ROWS = 40
NAMES = ["order", "Net Income", 'say "x"', "it's", "größe", "s", "x", "t", "100%", "a.b", "cells"]
PLACES = ["İzmir", "izmir", "Zürich", "Набережные Челны", "ΟΔΟΣ", "O'Fallon", "50%", "a_b", "Null"]
DATES = {
    "day first": ["%d/%m/%Y", "%d.%m.%y %H:%M", "%d-%b-%Y", "%d %B %Y %I:%M %p"],
    "month first": ["%m/%d/%Y", "%m/%d/%y %I:%M:%S%p", "%b %d, %Y", "%Y%m%d", "%Y%m%d%H%M%S"],
    "year first": ["%Y-%m-%dT%H:%M+05:30", "%Y/%m/%d", "%y/%m/%d", "%Y-%m-%d %H:%M:%S.%fZ"],
}


def quoted(text):
    return '"' + text.replace('"', '\\"') + '"'


def texts(rng, name, order):
    def respelt(text):
        text = rng.choice([text, text.upper(), text.lower(), text.title()])
        return rng.choice([text, f" {text}\t", unicodedata.normalize("NFD", text)]).item()

    named = rng.choice([PLACES[0], *PLACES[2:]], 4, replace=False)
    cells = [respelt(text) for text in rng.choice(PLACES, ROWS)]
    return "text", cells, [f"{name} = {quoted(text)}" for text in named]


def words(rng, name, order):
    pieces = [*PLACES, "refund", "REFUNDS", "no", "要退款", "don’t", "❤️", "x²"]
    glue = [" ", ", ", "\n", "-", "…", "😀", "", "\\"]
    cells = ["".join(rng.choice(pieces) + rng.choice(glue) for _ in range(5)) for _ in range(ROWS)]
    phrases = ["İzmir", "izmir", "челны", "οδος", "refund", "o'fallon", "退款", "don t"]
    return "words", cells, [f"{name} has {quoted(phrase)}" for phrase in phrases]


def codes(rng, name, order):
    spell = rng.choice([int, float, lambda n: Decimal(f"{n}.00"), "{:03}".format, "{:.2f}".format])
    cells = [spell(int(code)) for code in rng.choice([0, 3, 10, 30, 100], ROWS)]
    return rng.choice(["code", "text"]), cells, [f"{name} IN (0, 30)", f"{name} = 100"]


def numbers(rng, name, order):
    spell = rng.choice([float, np.float32, lambda n: Decimal(f"{n:.2f}")])
    cells = [spell(tenths / 10) for tenths in rng.integers(-5, 6, ROWS)]
    return "number", cells, [f"{name} > 0.3", f"{name} <= -0.2"]


def moments(rng, name, order):
    start = datetime.datetime(1999, 12, 1)
    cells = [start + datetime.timedelta(minutes=int(n)) for n in rng.integers(0, 2**19, ROWS)]
    if spelling := rng.choice([None, *DATES[order]]):
        cells = [cell.strftime(spelling) for cell in cells]
    parts = [f"weekday({name}) IN (Sat, Tue)", f"month({name}) IN (Feb, Dec)", f"day({name}) > 15"]
    return "date", cells, [f"{name} > 2000-02-29", f"hour({name}) >= 12", *parts]


def clocks(rng, name, order):
    cells = [datetime.time(int(n) // 60, int(n) % 60) for n in rng.integers(0, 1440, ROWS)]
    if spelling := rng.choice([None, "%H:%M", "%I:%M%p", "%I:%M:%S %p"]):
        cells = [cell.strftime(spelling) for cell in cells]
    return "time of day", cells, [f"{name} > 00:59", f"{name} >= 12:30"]


def scored(rng):
    """A card whose total tells which of its tests hold, and rows for it."""
    order, rows, declared, tests = rng.choice(list(DATES)), {}, [], []
    makers = [texts, words, codes, numbers, moments, clocks]
    for name, make in zip(rng.permutation(NAMES).tolist(), makers, strict=False):
        kind, cells, own = make(rng, quoted(name), order)
        rows[name] = [None if rng.random() < 0.1 else cell for cell in cells]
        declared.append(f"{quoted(name)} ({kind})")
        tests += [*own, f"{quoted(name)} IS EMPTY"]
    points = "".join(f"points if {test}: +{2**bit}\n" for bit, test in enumerate(tests))
    heading = f"columns: {', '.join(declared)}\ndates: {order}\ny is a from 99 points on, else b\n"
    return RuleClassifier.from_rules(heading + points), pd.DataFrame(rows)


def in_database(database, model, rows, dialect="standard", **options):
    query = model.to_sql(TABLE, dialect=dialect, **options)
    return DATABASES[database](query, rows).sort_values("place")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(6))
def test_a_random_table_gets_the_same_totals_by_every_route(seed):
    model, rows = scored(np.random.default_rng(seed))
    totals = model.explain(rows)["total"].tolist()
    for database in DATABASES:
        said = in_database(database, model, rows, database if seed % 2 else "standard")
        assert said["prediction_total"].tolist() == totals, database
    module = {}
    exec(model.to_python(), module)
    assert [module["total"](row) for row in rows.to_dict("records")] == totals


@pytest.mark.parametrize("database", DATABASES)
@pytest.mark.parametrize(
    ("test", "cell"),
    [
        ("x > 5", "$12"),
        ("x > 0", "1,200"),
        ("x > 2024-01-01", "04/05/2024"),
        ("x > 2024-01-01", "2024-02-30"),
        ("x > 2024-01-01", "Wed, 31 Jan 2024 10:00 GMT"),
        ("x > 09:00", "10:00 Uhr"),
    ],
)
def test_a_cell_that_a_query_cannot_read_stops_it(database, test, cell):
    model = RuleClassifier.from_rules(f"y is a if {test}, else b")
    with pytest.raises(Exception, match=r"weigh cannot read|convert|invalid input"):
        in_database(database, model, pd.DataFrame({"x": [cell]}), database)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["text", "exact text"])
@pytest.mark.parametrize(("spell", "expected"), [(Decimal, "acbc"), (str, "cdcc")])
def test_a_decimal_is_the_category_of_its_number_and_a_text_is_not(kind, spell, expected):
    rules = f"columns: x ({kind})\ny is a if x = 1.5 else b if x = 0.25 else d if x = 2.50 else c"
    cells = [spell(text) for text in ("1.50", "2.50", "0.250", "10.00")]
    model, rows = RuleClassifier.from_rules(rules), pd.DataFrame({"x": cells})
    assert "".join(model.predict(rows)) == expected
    for database in DATABASES:
        for dialect in ("standard", database):
            said = in_database(database, model, rows, dialect)
            assert "".join(said["prediction"]) == expected, (database, dialect)
    exec(model.to_python(), module := {})
    assert "".join(module["predict"]({"x": cell}) for cell in cells) == expected


@pytest.mark.parametrize("database", DATABASES)
def test_the_exposure_multiplies_the_start_of_a_card_as_well_as_its_points(database):
    model = RuleRegressor.from_rules(
        "effects: add\nexposure: years\ny is 10 before the points\npoints if x > 1: +5"
    )
    rows = pd.DataFrame({"x": [2.0], "years": [3.0]})
    assert in_database(database, model, rows)["prediction"].astype(float).tolist() == [45]


@pytest.mark.parametrize("database", DATABASES)
def test_the_totals_of_an_earlier_scoring_are_never_read(database):
    model = RuleClassifier.from_rules("y is a from 5 points on, else b\npoints if x > 1: +10")
    rows = pd.DataFrame({"x": [2, 0], "prediction_total": [0, 10]})
    if database == "postgres":
        with pytest.raises(AssertionError, match="ambiguous"):
            in_database(database, model, rows)
    else:
        assert in_database(database, model, rows)["prediction"].tolist() == ["a", "b"]


@pytest.mark.parametrize("database", DATABASES)
def test_columns_that_only_case_tells_apart_are_not_confused(database):
    rows = pd.DataFrame({"A 1": [0, 1] * 20, "a 1": [0, 0, 1, 1] * 10})
    model = RuleClassifier().fit(rows, rows["a 1"].map({0: "no", 1: "yes"}))
    if database == "postgres":
        said = in_database(database, model, rows)
        assert said["prediction"].tolist() == model.predict(rows).tolist()
    else:
        with pytest.raises(Exception, match="cannot tell the columns"):
            in_database(database, model, rows.rename(columns={"a 1": "a 1_1"}), database)


@pytest.mark.parametrize("database", DATABASES)
def test_a_row_outside_what_was_seen_is_counted_and_gets_a_wider_range(database):
    rng = np.random.default_rng(0)
    x, rows = rng.uniform(0, 100, 300).round(1), pd.DataFrame({"x": [50.0, 130.0]})
    model = RuleRegressor().fit(pd.DataFrame({"x": x}), 3 * x + rng.normal(size=300))
    with pytest.warns(UserWarning, match="1 row lies outside"):
        low, high = model.predict_interval(rows).T
    assert high[0] - low[0] < 10
    assert low[1] < 390 < high[1]
    np.testing.assert_allclose(in_database(database, model, rows)["high"], high)
