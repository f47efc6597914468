"""weigh's defaults beside one fit of a peer, on generated tables with smooth effects.

The peer is LightGBM with 100 trees, and for messages scikit-learn's TF-IDF and logistic regression.
Times are CPU seconds on one thread. The program's are of the whole process, reading included.
Skill is the share of a constant's squared error that is removed on rows that no learner has seen.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import r2_score
from sklearn.pipeline import make_pipeline
from table_bench.markdown import heading, row
from table_bench.program import Weigh, run
from threadpoolctl import threadpool_limits

# The columns, and a noisy score that they mostly explain.
Scored = tuple[pd.DataFrame, np.ndarray]
TESTED_ROWS = 10_000
START = pd.Timestamp("2019-01-01")


def mixed(random: Generator, rows: int) -> Scored:
    """Twelve columns of numbers and five of categories. Eleven of them matter."""
    x = pd.DataFrame(random.normal(size=(rows, 6)).round(3)).add_prefix("x")
    x["age"], x["visits"] = random.integers(18, 90, rows), random.poisson(3, rows)
    x["income"] = random.lognormal(10.5, 0.6, rows).round()
    x["balance"] = random.lognormal(7, 1.2, rows).round(2)
    x["share"], x["load"] = random.random((2, rows)).round(3)
    x.loc[random.random(rows) < 0.05, "balance"] = np.nan
    score = x["x0"] + np.sin(1.5 * x["x1"]) + 0.3 * x["x2"] ** 2 + 0.5 * x["x3"] * (x["x4"] > 0)
    score += 0.6 * np.log(x["income"] / 36_000) - ((x["age"] - 50) / 30) ** 2 + x["share"]
    for name, levels, effect in (
        ("plan", 3, 0.5),
        ("channel", 5, 0.0),
        ("area", 8, 0.3),
        ("device", 12, 0.0),
        ("product", 30, 0.3),
    ):
        codes = random.integers(levels, size=rows)
        x[name] = pd.Categorical.from_codes(codes, [f"{name} {code}" for code in range(levels)])
        score += random.normal(0, effect, levels)[codes]
    return x, score.to_numpy() + random.normal(size=rows)


def in_time(random: Generator, rows: int) -> Scored:
    """The same over four years, with a trend and busy weekends."""
    x, score = mixed(random, rows)
    days = np.sort(random.integers(1461, size=rows))
    x.insert(0, "date", START + pd.to_timedelta(days, "D"))
    return x, score + days / 1000 + 0.5 * (x["date"].dt.day_of_week > 4).to_numpy()


def dated(random: Generator, rows: int, dates: int) -> Scored:
    """The same with moments in no order, of which one matters by its weekday."""
    x, score = mixed(random, rows)
    for place in range(dates):
        x[f"at{place}"] = START + pd.to_timedelta(random.integers(1461 * 1440, size=rows), "min")
    return x, score + 0.5 * (x["at0"].dt.day_of_week > 4).to_numpy()


def wide(random: Generator, rows: int) -> Scored:
    """400 columns that follow 20 hidden factors. Ten of them matter."""
    factors = random.normal(size=(rows, 20)) @ random.normal(size=(20, 400)) / np.sqrt(20)
    x = (factors + 0.7 * random.normal(size=(rows, 400))).round(3)
    score = x[:, 0:320:40] @ np.linspace(0.6, 0.2, 8) + np.sin(x[:, 330]) + 0.2 * x[:, 370] ** 2
    return pd.DataFrame(x).add_prefix("x"), score + random.normal(size=rows)


def messages(random: Generator, rows: int) -> Scored:
    """Twenty words each, as common as Zipf's law has them. One word in ten says something."""
    letters = random.choice(list("abcdefghijklmnopqrstuvwxyz"), (20_000, 7))
    words = np.array(["".join(word[: 3 + place % 5]) for place, word in enumerate(letters)])
    shares = 1 / np.arange(3, 3 + len(words))
    effects = random.normal(0, 1.5, len(words)) * (random.random(len(words)) < 0.1)
    chosen = random.choice(len(words), (rows, 20), p=shares / shares.sum())
    score = effects[chosen].sum(axis=1) + random.normal(size=rows)
    return pd.DataFrame({"note": [" ".join(own) for own in words[chosen]]}), score


# Each has its rows at the usual size, and whether its target is two classes.
SHAPES: dict[str, tuple[Callable[[Generator, int], Scored], int, bool]] = {
    "classes": (mixed, 100_000, True),
    "amounts": (mixed, 100_000, False),
    "time": (in_time, 100_000, False),
    "dates": (partial(dated, dates=6), 100_000, True),
    "ten-dates": (partial(dated, dates=10), 100_000, True),
    "wide-classes": (wide, 5000, True),
    "wide-amounts": (wide, 5000, False),
    "messages": (messages, 10_000, True),
}


def timed(fit: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return fit(), time.process_time() - start


def peer(
    x: pd.DataFrame, y: np.ndarray, new: pd.DataFrame, has_classes: bool
) -> tuple[np.ndarray, float]:
    """Its predictions for the `new` rows, and the seconds of its fit. It gets dates as numbers."""
    if "note" in x:
        words = make_column_transformer((TfidfVectorizer(), "note"))
        learner = make_pipeline(words, LogisticRegression())
    else:
        kind = lightgbm.LGBMClassifier if has_classes else lightgbm.LGBMRegressor
        learner = kind(n_jobs=1, verbose=-1)
    numbers = dict.fromkeys(x.select_dtypes("datetime"), "int64")
    x, new = x.astype(numbers), new.astype(numbers)
    fitted, seconds = timed(lambda: learner.fit(x, y))
    return (fitted.predict_proba(new)[:, 1] if has_classes else fitted.predict(new)), seconds


def from_python(x: pd.DataFrame, y: np.ndarray, has_classes: bool) -> float:
    """The seconds of a fit with the estimator's defaults, which hold no rows out."""
    from weigh import RuleClassifier, RuleRegressor

    estimator = RuleClassifier(threads=1) if has_classes else RuleRegressor(threads=1)
    return timed(lambda: estimator.fit(x, y))[1]


def compare(weigh: Weigh, name: str, factors: list[int], with_python: bool) -> None:
    generate, usual, has_classes = SHAPES[name]
    earlier = None
    for rows in (factor * usual for factor in factors):
        x, score = generate(np.random.default_rng(0), rows + TESTED_ROWS)
        y = (score > np.quantile(score, 0.7)).astype(int) if has_classes else score.round(3) + 20
        x, new, y, truth = x[:rows], x[rows:], y[:rows], y[rows:]
        theirs, seconds = peer(x, y, new, has_classes)

        command = [weigh.program, "learn", weigh.write("train.csv", x, y), "--target", "class"]
        command += ["--threads", 1, "--out", weigh.scratch / "model.json"]
        alone, whole = run(*command, "--folds", 0), run(*command)
        ours = weigh.predict(new)["p(1)" if has_classes else "prediction"]
        row(
            *(name, f"{rows:,}", f"{seconds:.2f}"),
            *(f"{done.cpu_seconds / seconds:.2f}" for done in (whole, alone)),
            f"{from_python(x, y, has_classes) / seconds:.2f}" if with_python else "",
            f"{whole.cpu_seconds / earlier:.1f}" if earlier else "",
            f"{whole.megabytes:.0f}",
            *(f"{r2_score(truth, said):.3f}" for said in (ours, theirs)),
        )
        earlier = whole.cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("weigh", type=Path, help="the weigh program")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument(
        "--sizes", nargs="+", type=int, default=[1, 10], help="times the usual rows (%(default)s)"
    )
    parser.add_argument("--no-python", action="store_true", help="time only the program")
    options = parser.parse_args()
    heading(
        "Everyday tables. weigh's times are shares of the peer's.",
        *("table", "rows", "peer's CPU s", "defaults", "--folds 0", "Python"),
        *("CPU ÷ that of the size before", "MB", "skill", "peer's"),
    )
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        weigh = Weigh(options.weigh.resolve(), Path(scratch))
        for name in options.shapes:
            compare(weigh, name, options.sizes, not options.no_python)


if __name__ == "__main__":
    main()
