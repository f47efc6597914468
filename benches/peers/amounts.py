"""weigh beside Cubist on targets that are amounts, in one run.

accuracy  five folds of each table, trained on clean amounts and with a tenth of them wrong
scaling   the time of a generated table, and of ten times its rows
suspects  how well the amounts that are ten times too large or too small are ranked
"""

import argparse
import json
import re
import tempfile
import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd
from amount_bench import datasets
from amount_bench.datasets import Table
from cubist import Cubist
from sklearn.metrics import average_precision_score, r2_score
from table_bench.datasets import find
from table_bench.markdown import heading, row
from table_bench.program import LEAST_SECONDS, Weigh, run
from threadpoolctl import threadpool_limits

PARTS = ["accuracy", "scaling", "suspects"]
BUILT = Path(__file__).resolve().parents[2] / "target" / "peers" / "amounts-data"
AMOUNTS = ("--numeric", "class")


@dataclass
class Fit:
    predictions: np.ndarray
    #: The thresholds, categories and coefficients that a reader must read.
    size: int
    cpu_seconds: float


def by_weigh(weigh: Weigh, train: pd.DataFrame, y: np.ndarray, test: pd.DataFrame) -> Fit:
    """The time to start and to read the file is taken off, since Cubist is handed a table."""
    path = weigh.write("train.csv", train, y)
    rest = weigh.learn(path, *AMOUNTS, "--max-conditions", 0, "--independent").cpu_seconds
    learned = weigh.learn(path, *AMOUNTS)
    said, size = weigh.predict(test)["prediction"].to_numpy(), json.loads(learned.output)["size"]
    return Fit(said, size, max(learned.cpu_seconds - rest, LEAST_SECONDS))


def by_cubist(train: pd.DataFrame, y: np.ndarray, test: pd.DataFrame) -> Fit:
    """Cubist takes no empty number, no odd character and no category that it has not seen."""
    columns = {}
    for place, name in enumerate(train):
        cells = pd.concat([train[name], test[name]], ignore_index=True)
        if pd.api.types.is_numeric_dtype(cells):
            columns[f"x{place}"] = cells.fillna(train[name].median())
        else:
            known = cells.where(cells.isin(train[name]), train[name].mode()[0])
            columns[f"x{place}"] = pd.Series([f"c{code}" for code in pd.factorize(known)[0]])
    both, model, start = pd.DataFrame(columns), Cubist(random_state=0), time.process_time()
    model.fit(both[: len(train)], y)
    seconds = time.process_time() - start
    size = len(re.findall(r'coeff=|cut=|val=|elts=|"c-?\d+"(?=,)', str(model.model_)))
    return Fit(model.predict(both[len(train) :]), size, seconds)


def accuracy(weigh: Weigh, tables: list[Table], is_noisy: bool) -> None:
    heading(
        f"Trained on {'amounts of which a tenth are wrong' if is_noisy else 'clean amounts'}",
        *("table", "R²", "Cubist", "size", "Cubist", "within low and high", "CPU time to Cubist's"),
    )
    figures = []
    for table in tables:
        y, said, costs = table.noisy if is_noisy else table.clean, [], []
        for fold in np.unique(table.folds):
            held = table.folds == fold
            task = table.features[~held], y[~held], table.features[held]
            fits = by_weigh(weigh, *task), by_cubist(*task)
            ends = weigh.predict(task[2])[["low", "high"]].to_numpy()
            said.append(np.c_[table.clean[held], fits[0].predictions, fits[1].predictions, ends])
            costs.append([*(fit.size for fit in fits), *(fit.cpu_seconds for fit in fits)])
        truth, ours, theirs, low, high = np.concatenate(said).T
        *sizes, our_seconds, their_seconds = np.mean(costs, axis=0)
        r2 = [max(0, r2_score(truth, own)) for own in (ours, theirs)]
        covered = np.mean((low <= truth) & (truth <= high))
        figures.append([*r2, *sizes, covered, our_seconds / their_seconds])
        row(table.name, *shown(figures[-1]))
    ratio = geometric_mean(own[-1] for own in figures)
    row("mean", *shown([*np.mean(figures, axis=0)[:-1], ratio]))


def shown(figures: list[float]) -> list[str]:
    return list(map(format, figures, (".3f", ".3f", ".0f", ".0f", ".1%", ".2f")))


def scaling(weigh: Weigh, rows: int) -> None:
    heading("A generated table of twenty columns", "rows", "CPU s", "to the first", "MB")
    random, first = np.random.default_rng(0), None
    for count in (rows, 10 * rows):
        x = pd.DataFrame({f"x{i}": random.random(count).round(4) for i in range(10)})
        x = x.assign(**{f"c{i}": random.choice(list("abcd"), count) for i in range(10)})
        level = 50 + 30 * x["x0"] + 20 * (x["c0"] == "a") * x["x1"] + 9 * (x["x2"] > 0.7)
        y = (level + random.normal(0, 4, count)).round(2).to_numpy()
        done = weigh.learn(weigh.write("train.csv", x, y))
        first = first or done.cpu_seconds
        seconds = done.cpu_seconds
        row(f"{count:,}", f"{seconds:.2f}", f"{seconds / first:.1f}", f"{done.megabytes:.0f}")


def suspects(weigh: Weigh, tables: list[Table]) -> None:
    heading("Finding the amounts that are off by a factor of ten", "table", "average precision")
    precisions = []
    for table in tables:
        path = weigh.write("train.csv", table.features, table.noisy)
        done = run(
            weigh.program, "suspects", path, "--target", "class", *AMOUNTS, "--all", "--json"
        )
        ranked = [own["row"] - 1 for own in json.loads(done.output)["rows"]]
        slipped = np.isclose(np.abs(np.log10(table.noisy / table.clean)), 1)
        precisions.append(average_precision_score(slipped[ranked], -np.arange(len(ranked))))
        row(table.name, f"{precisions[-1]:.3f}")
    row("mean", f"{np.mean(precisions):.3f}")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("weigh", type=Path, help="the weigh program")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--folder",
        type=Path,
        help="CSV files that end in the columns amount, amount_noise10 and fold"
        " (by default, tables are built from packages)",
    )
    parser.add_argument("--tables", nargs="+", metavar="NAME", help="only these tables")
    parser.add_argument(
        "--rows", type=int, default=100_000, help="of the smaller generated table (%(default)s)"
    )
    return parser.parse_args()


def main() -> None:
    options, tables = arguments(), []
    warnings.filterwarnings("ignore", module="cubist")
    if {"accuracy", "suspects"} & set(options.parts):
        if not options.folder:
            wanted = options.tables or datasets.SOURCES
            datasets.build(BUILT, [name for name in datasets.SOURCES if name in wanted])
        tables = [datasets.read(path) for path in find(options.folder or BUILT, options.tables)]
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        weigh = Weigh(options.weigh.resolve(), Path(scratch))
        if "accuracy" in options.parts:
            accuracy(weigh, tables, is_noisy=False)
            accuracy(weigh, tables, is_noisy=True)
        if "scaling" in options.parts:
            scaling(weigh, options.rows)
        if "suspects" in options.parts:
            suspects(weigh, tables)


if __name__ == "__main__":
    main()
