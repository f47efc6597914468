"""A linear model and gradient boosting, with an analyst's help, which weigh does not have.

The key and the identifiers are left out, and a date becomes a number, a month and a weekday.
"""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from threadpoolctl import threadpool_limits

from .tasks import Task

MOST_CATEGORIES = 100
BOOSTING = {
    "max_iter": 400,
    "learning_rate": 0.05,
    "max_leaf_nodes": 8,
    "l2_regularization": 1.0,
    "early_stopping": True,
    "n_iter_no_change": 20,
    "validation_fraction": 0.15,
    "random_state": 0,
}


def prepared(table: pd.DataFrame) -> pd.DataFrame:
    columns = {}
    for name, cells in table.items():
        if pd.api.types.is_numeric_dtype(cells):
            columns[name] = cells.astype(float).replace([np.inf, -np.inf], np.nan)
        elif cells.dropna().astype(str).str.match(r"\d{4}-\d\d-\d\d").all():
            dates = pd.to_datetime(cells, format="ISO8601", utc=True)
            columns[name] = (dates - dates.min()).dt.total_seconds()
            for part in ("month", "weekday", "hour"):
                columns[f"{name} {part}"] = getattr(dates.dt, part).astype("category")
        elif cells.nunique() <= MOST_CATEGORIES:
            columns[name] = cells.astype("category")
    return pd.DataFrame(columns, index=table.index)


def standardised(x: pd.DataFrame, train: np.ndarray) -> np.ndarray:
    numbers = x.select_dtypes(float)
    scaled = ((numbers - numbers[train].mean()) / numbers[train].std().replace(0, np.nan)).fillna(0)
    marks = (
        pd.get_dummies(x.select_dtypes("category"), dummy_na=True)
        if x.shape[1] > numbers.shape[1]
        else None
    )
    return pd.concat([scaled, numbers.isna(), marks], axis=1).to_numpy(float)


def predict(
    peer: str, x: pd.DataFrame, y: np.ndarray, train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """A column for each class, or one for the amount. `y` has the same columns."""
    x = x.loc[:, x[train].nunique() > 1]
    if x.empty:
        return np.tile(y[train].mean(0), (test.sum(), 1))
    cells = standardised(x, train) if peer == "linear" else x
    if y.shape[1] == 1:
        model = (
            RidgeCV(np.logspace(-2, 4, 13))
            if peer == "linear"
            else HistGradientBoostingRegressor(**BOOSTING)
        )
        return model.fit(cells[train], y[train, 0]).predict(cells[test])[:, None]
    train = train & (y @ y[train].sum(0) >= 3)  # early stopping needs a few rows of each class
    model = (
        LogisticRegression(C=0.3, max_iter=300)
        if peer == "linear"
        else HistGradientBoostingClassifier(**BOOSTING)
    )
    model.fit(cells[train], y[train].argmax(1))
    said = np.zeros((test.sum(), y.shape[1]))
    said[:, model.classes_] = model.predict_proba(cells[test])
    return said


def best_skill(task: Task, folder: Path) -> float:
    """The skill of the better peer, chosen in hindsight. It is kept in the `folder`."""
    kept = folder / f"{task.name}.peer"
    if kept.exists():
        return float(kept.read_text())
    table = pd.read_csv(task.file(folder), keep_default_na=False, na_values=[""])
    pairs, truth = task.splits(table.pop("part").to_numpy()), table.pop(task.target)
    y = (pd.get_dummies(truth) if task.kind == "class" else truth.to_frame()).to_numpy(float)
    constant = sum(((y[test] - y[train].mean(0)) ** 2).sum() for train, test in pairs)
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        x = prepared(table.drop(columns=task.column) if task.structure == "group" else table)
        error = min(
            sum(((y[test] - predict(peer, x, y, train, test)) ** 2).sum() for train, test in pairs)
            for peer in ("linear", "boosting")
        )
    skill = round(max(-1.0, float(1 - error / constant)), 3)
    kept.write_text(str(skill))
    return skill
