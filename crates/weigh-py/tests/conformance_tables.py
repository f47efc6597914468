"""The tables that every route must agree on. To add one, write a function with `@table`.

The function makes a data frame from a generator of random numbers and a count of rows. Its column
`y` is learned. It is called a second time for the new rows that are predicted.
"""

from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np
import pandas as pd

TABLES = {}


@dataclass
class Table:
    make: object
    #: Words that the model's text must have, so that the table tests what it is meant to.
    says: tuple = ()
    #: Settings, by the names that the library, the program and Python share.
    settings: dict = field(default_factory=dict)
    #: Changes the new rows, to bring in spellings and values that were never seen.
    new: object = None
    #: The formats that can hold the table's types.
    formats: tuple = ("csv", "parquet")
    #: The dialects of SQL that can read them, if not all do.
    dialects: tuple = ("standard", "sqlite", "duckdb", "postgres")
    rows: int = 600


def table(*says, **options):
    def register(make):
        TABLES[make.__name__] = Table(make, says, **options)
        return make

    return register


def labels(rng, evidence, classes=("no", "yes")):
    """The second class is the likelier, the greater the log odds in `evidence`."""
    return np.array(classes)[(evidence + rng.logistic(size=len(evidence)) > 0).astype(int)]


def sure(holds):
    return np.where(holds, 4.0, -4.0)


def with_gaps(rng, values):
    return pd.Series(values).mask(rng.random(len(values)) < 0.15)


def respelt(rows):
    return rows.assign(home=rows["home"].replace({"own": " OWN", "other": "boat"}))


def loans(rng, count):
    """Columns with empty cells, and evidence that comes in many small pieces."""
    rows = pd.DataFrame(
        {
            "Income": with_gaps(rng, rng.integers(10, 300, count).astype(float)),
            "debt ratio": rng.integers(0, 100, count) / 100,
            "home": with_gaps(rng, rng.choice(["own", "rent", "other"], count)),
        }
    )
    income = rows["Income"].fillna(-50) / 70
    return rows, 5 * rows["debt ratio"] - income + 2 * (rows["home"] == "own") - 2


@table("(or empty)", "home", settings={"form": "formula"}, new=respelt)
def a_formula_with_empty_cells(rng, count):
    rows, _ = loans(rng, count)
    return rows.assign(y=labels(rng, sure(~(rows["Income"] <= 150) & (rows["home"] == "own"))))


@table("empty: ", "at ", settings={"form": "scorecard"}, new=respelt, rows=1500)
def a_scorecard_with_curves(rng, count):
    rows, evidence = loans(rng, count)
    return rows.assign(y=labels(rng, evidence))


@table("to start", settings={"form": "scorecard"}, new=respelt)
def a_grid_of_three_classes(rng, count):
    rows, evidence = loans(rng, count)
    grades = np.digitize(2 * evidence + rng.logistic(size=count), [-2, 2])
    return rows.assign(y=np.array(["it's low", 'say "mid"', "high"])[grades])


@table("0.3")
def floats_of_32_bits_at_the_threshold(rng, count):
    tenths = rng.integers(0, 10, count)
    x = (tenths / 10).astype(np.float32)
    return pd.DataFrame({"x": x, "y": labels(rng, sure(tenths > 3))})


@table("member", "flag")
def booleans_and_flags(rng, count):
    member, flag = rng.random((2, count)) < 0.6
    return pd.DataFrame(
        {"member": member, "flag": flag.astype(int), "y": labels(rng, sure(member & flag))}
    )


@table("order", "Zürich")
def names_that_need_quotes(rng, count):
    city = rng.choice(["Zürich", "O'Fallon", "a\\b", "50%"], count)
    order = rng.integers(0, 10, count)
    y = labels(rng, sure((city == "Zürich") & (order > 2)))
    return pd.DataFrame(
        {"order": order, 'the "city"': city, "total": rng.random(count).round(2), "y": y}
    )


@table(settings={"form": "scorecard", "costs": {"yes": 4}})
def a_cut_off_that_costs_have_moved(rng, count):
    rows, evidence = loans(rng, count)
    return rows.assign(y=labels(rng, evidence - 1))


@table("to start", settings={"additive": True, "scale": [600, 50, 20]}, new=respelt)
def a_card_on_a_lenders_scale(rng, count):
    rows, evidence = loans(rng, count)
    return rows.assign(y=labels(rng, evidence - 1))


@table("shoe", settings={"require": ["shoe"]})
def a_required_column_with_which_all_points_are_fitted_again(rng, count):
    rows, evidence = loans(rng, count)
    return rows.assign(shoe=rng.integers(36, 47, count), y=labels(rng, evidence))


def moments(rng, count):
    return pd.Timestamp("2023-11-01") + pd.to_timedelta(rng.integers(0, 2**24, count), "s")


@table("weekday(left)", rows=1500)
def the_parts_of_a_moment(rng, count):
    left = with_gaps(rng, moments(rng, count))
    return pd.DataFrame(
        {"left": left, "y": labels(rng, sure((left.dt.weekday > 4) | (left.dt.hour > 17)))}
    )


@table("2024-0", "born")
def a_cut_on_a_date(rng, count):
    born = pd.Series(moments(rng, count)).dt.date
    is_late = born > pd.Timestamp("2024-02-14").date()
    return pd.DataFrame({"born": born, "y": labels(rng, sure(is_late))})


@table("opens", "wait", formats=("parquet",), dialects=("sqlite", "duckdb", "postgres"))
def times_of_day_and_durations(rng, count):
    opens = pd.Series(moments(rng, count))
    wait = pd.to_timedelta(rng.integers(0, 300, count), "min")
    y = labels(rng, sure((opens.dt.hour >= 9) & (wait > pd.Timedelta("90min"))))
    return pd.DataFrame({"opens": opens.dt.time, "wait": wait, "y": y})


@table("grade", "branch", formats=("parquet",), rows=1200)
def ordered_categories_and_numbers_that_are_codes(rng, count):
    grades = ["AAA", "AA", "A", "BBB", "BB", "B", "CCC"]
    grade = pd.Categorical.from_codes(rng.integers(0, 7, count), grades, ordered=True)
    branch = rng.integers(0, 20, count)
    y = labels(rng, sure((grade >= "BBB") & np.isin(branch, [0, 3, 7, 10, 12, 17])))
    return pd.DataFrame({"grade": grade, "branch": branch, "y": y})


def retyped(rows):
    return rows.assign(home=rows["home"].str.title(), zip=rows["zip"].str.lstrip("0"))


@table("home", "zip", new=retyped)
def spellings_of_one_value(rng, count):
    home = rng.choice(["rent", "rent", "rent", "RENT", "own", "other"], count)
    code = rng.choice(["02134", "07030", "10001", "60614"], count)
    y = labels(rng, sure((np.char.lower(home) == "rent") | (code == "02134")))
    return pd.DataFrame({"home": home, "zip": code, "y": y})


@table("hId", "Aa")
def words_that_only_case_tells_apart(rng, count):
    gene = rng.choice(["AA", "Aa", "aa"], count)
    return pd.DataFrame({"gene": gene, "y": labels(rng, sure(gene == "Aa"), ("hid", "hId"))})


@table("ratio", "score", "EMPTY", settings={"missing": ["-999"], "form": "formula"})
def infinities_and_a_code_for_missing(rng, count):
    ratio = rng.choice([-np.inf, np.inf, *np.arange(-5, 15) / 2], count)
    score = np.where(rng.random(count) < 0.2, -999.0, rng.integers(300, 850, count))
    y = labels(rng, sure((ratio > 5) | (score == -999)))
    return pd.DataFrame({"ratio": ratio, "score": score, "y": y})


@table("weight", "size", settings={"form": "formula"})
def amounts_with_a_unit_or_leading_zeros(rng, count):
    weight, size = rng.integers(1, 20, count), rng.integers(0, 15, count)
    y = labels(rng, sure((weight > 12) | (size > 10)))
    cells = {"weight": [f"{n} kg" for n in weight], "size": [f"{n:03}" for n in size]}
    return pd.DataFrame(cells | {"y": y})


@table("plus what each line adds", 'debt ratio" if home', new=respelt, rows=1000)
def amounts_that_add_with_a_slope_within_a_condition(rng, count):
    rows, evidence = loans(rng, count)
    within = 30 * rows["debt ratio"] * (rows["home"] == "rent")
    return rows.assign(y=(1000 * (evidence + within + rng.normal(size=count))).round(2))


@table("percentage of each line", "%", new=respelt)
def amounts_that_multiply_and_have_slipped(rng, count):
    rows, evidence = loans(rng, count)
    slips = np.where(rng.random(count) < 0.05, 10, 1)
    return rows.assign(y=(slips * 80 * np.exp(evidence / 3 + rng.normal(0, 0.1, count))).round(2))


@table("each doubling from", "each 10 from", "beyond that", "yes (1)", rows=1500)
def a_power_law_a_line_with_a_jump_and_a_flag(rng, count):
    area, age = rng.lognormal(4, 1, count).round(1), rng.integers(0, 80, count)
    lift = (rng.random(count) < 0.3).astype(int)
    changes = -0.01 * age + 0.5 * (age > 50) + 0.2 * lift + rng.normal(0, 0.05, count)
    y = (900 * area**0.7 * np.exp(changes)).round()
    return pd.DataFrame({"area": area, "age": age, "lift": lift, "y": y})


@table("times as far from the prediction if", "carrier", rows=1000)
def amounts_that_a_column_makes_noisy(rng, count):
    distance, carrier = rng.uniform(1, 50, count).round(1), rng.choice(list("abcde"), count)
    errors = rng.normal(0, np.where(carrier == "b", 12, 2))
    y = (60 + 2 * distance + errors).round(1)
    return pd.DataFrame({"distance": distance, "carrier": carrier, "y": y})


@table("else", "Low and high", settings={"form": "formula"}, new=respelt)
def segments_of_amounts(rng, count):
    rows, evidence = loans(rng, count)
    return rows.assign(y=evidence + rng.normal(size=count))


@table("branch_code IN (3, 9, 17)", rows=900)
def codes_with_two_decimals(rng, count):
    branch = rng.integers(1, 21, count)
    y = labels(rng, sure(np.isin(branch, [3, 9, 17])))
    return pd.DataFrame({"branch_code": [Decimal(f"{n}.00") for n in branch], "y": y})


@table("BMI ", " 33", "İzmir", settings={"form": "formula"})
def a_padded_header_and_a_dotted_capital(rng, count):
    mass, city = rng.integers(18, 40, count), rng.choice(["İzmir", "Ankara", "Bursa"], count)
    y = labels(rng, sure((mass > 33) | (city == "İzmir")))
    return pd.DataFrame({" BMI ": mass, "city": city, "y": y})


@table("weekday(day)")
def dates_with_the_month_first(rng, count):
    days = moments(rng, count)
    return pd.DataFrame(
        {"day": days.strftime("%m/%d/%Y"), "y": labels(rng, sure(days.weekday > 4))}
    )


@table("for each unit of years", "expected count", settings={"exposure": "years"}, rows=1000)
def counts_over_an_exposure(rng, count):
    rows, evidence = loans(rng, count)
    years = rng.uniform(0.1, 3, count).round(2)
    return rows.assign(years=years, y=rng.poisson(years * np.exp(evidence / 3)))


@table("expected amount", new=respelt, rows=1000)
def costs_that_are_mostly_zero(rng, count):
    rows, evidence = loans(rng, count)
    return rows.assign(y=(rng.random(count) < 0.4) * rng.gamma(9, np.exp(evidence / 2)).round(2))


@table("The risk of y = left", settings={"duration": "months", "event": "left"}, new=respelt)
def times_to_an_event(rng, count):
    rows, evidence = loans(rng, count)
    life, watch = rng.exponential(20 * np.exp(-evidence / 2)), rng.uniform(1, 40, count)
    months = np.ceil(np.minimum(life, watch))
    return rows.assign(months=months, y=np.where(life < watch, "left", "stayed"))


@table("home", settings={"counts": "cases"}, rows=40)
def rows_that_stand_for_many_cases(rng, count):
    home, y = rng.choice(["rent", "own"], count), rng.choice(["no", "yes"], count)
    return pd.DataFrame({"home": home, "cases": 5 + 60 * ((home == "own") == (y == "no")), "y": y})


def growing(rng, count):
    """The known rows are 600 months, and the new ones go on from there."""
    months = np.arange(count) + (0 if count == 600 else 600)
    season = 0.1 * np.cos(months * np.pi / 6)
    level = np.log(50 + months / 4) + rng.normal(0, 0.01, count).cumsum()
    return months, np.exp(level + season + rng.normal(0, 0.01, count)).round(2)


@table("each year", "month(sold)", "times as far", settings={"horizon": "8y"})
def a_trend_in_dates(rng, count):
    months, y = growing(rng, count)
    sold = np.datetime64("1970-01") + months.astype("timedelta64[M]")
    return pd.DataFrame({"sold": sold.astype("datetime64[us]"), "y": y})


@table("each year", "season(time, 12)")
def a_trend_in_decimal_years(rng, count):
    months, y = growing(rng, count)
    return pd.DataFrame({"time": (1970 + months / 12).round(3), "y": y})


@table("cycle(t, 12)")
def a_trend_in_a_counter(rng, count):
    months, y = growing(rng, count)
    return pd.DataFrame({"t": months + 1, "y": y})


def notes(rng, count, *planted):
    """Sentences of made-up words, with each of the `planted` phrases in two fifths of them."""
    filler = [start + end for start in ("ba", "dé", "Ko", "lu", "mi") for end in "nprstvz"]
    has = rng.random((count, len(planted))) < 0.4
    words = ([*rng.choice(filler, 6), *np.array(planted)[own]] for own in has)
    return [" ".join(rng.permutation(own)) for own in words], has.T


@table('"rückgabe"', '"not happy"')
def words_and_pairs_in_a_free_text(rng, count):
    note, (back, sad, _, _) = notes(rng, count, "(RÜCKGABE!)", "Not\thappy…", "not", "happy😀")
    rows = pd.DataFrame({"note": with_gaps(rng, note), "stars": rng.integers(1, 6, count)})
    return rows.assign(y=labels(rng, sure((back | sad) & rows["note"].notna())))


@table('"sale"', formats=("parquet",))
def lists_of_tags(rng, count):
    tags = [
        rng.choice(["new", "Sale", "gift"], size, replace=False).tolist()
        for size in rng.integers(0, 3, count)
    ]
    return pd.DataFrame({"tags": tags, "y": labels(rng, sure(["Sale" in own for own in tags]))})
