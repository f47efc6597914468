"""`weigh learn --additive` beside optbinning's scorecard, on the real tables of two classes.

    cards.py PATH_TO_WEIGH [FOLDER]

Both have their defaults and the same five folds. A bin is an entry that a reader must look up. For
optbinning those are the bins that hold rows, in columns that have more than one.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from optbinning import BinningProcess, Scorecard
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from table_bench import datasets, markdown
from table_bench.program import Weigh, run

BUILT = Path(__file__).resolve().parents[2] / "target" / "peers" / "tables-data"

Scored = tuple[np.ndarray, int]


def by_weigh(weigh: Weigh, train: pd.DataFrame, labels: np.ndarray, test: pd.DataFrame) -> Scored:
    model, table = weigh.scratch / "model.json", weigh.write("train.csv", train, labels)
    run(weigh.program, "learn", table, "-t", "class", "--additive", "--folds", 0, "--out", model)
    rules = run(weigh.program, "show", model, "--as", "rules").output.splitlines()
    entries = [line for line in rules if line.startswith("  ") and ": " in line]
    return weigh.predict(test)["p(1)"].to_numpy(), sum("on average" not in it for it in entries)


def by_optbinning(train: pd.DataFrame, labels: np.ndarray, test: pd.DataFrame) -> Scored:
    texts = list(train.select_dtypes(exclude="number"))
    train, test = (table.astype(dict.fromkeys(texts, object)) for table in (train, test))
    binning = BinningProcess(list(train), categorical_variables=texts)
    card = Scorecard(binning, LogisticRegression(max_iter=1000)).fit(train, labels)
    bins = card.table(style="detailed").query("Count > 0").groupby("Variable").size()
    return card.predict_proba(test)[:, 1], int(bins[bins > 1].sum())


def main(program: str, folder: str | None = None) -> None:
    warnings.simplefilter("ignore")
    paths = datasets.find(Path(folder), None) if folder else datasets.build(BUILT, None)
    markdown.heading("Additive cards", "table", "AUC", "bins", "optbinning: AUC", "bins")
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        weigh = Weigh(Path(program).resolve(), Path(scratch))
        for table in (table for table in map(datasets.read, paths) if table.classes == 2):
            folds = []
            for held in (table.folds == fold for fold in range(datasets.FOLDS)):
                task = table.features[~held], table.clean[~held], table.features[held]
                both = by_weigh(weigh, *task), by_optbinning(*task)
                folds.append([(roc_auc_score(table.clean[held], p), bins) for p, bins in both])
            results.append(np.mean(folds, axis=0).ravel())
            markdown.row(table.name, *(f"{figure:.4g}" for figure in results[-1]))
    markdown.row("mean", *(f"{figure:.4g}" for figure in np.mean(results, axis=0)))


if __name__ == "__main__":
    main(*sys.argv[1:])
