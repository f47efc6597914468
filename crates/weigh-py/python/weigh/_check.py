"""A model in use, checked against new rows."""

import json
from os import PathLike
from typing import Any

from . import _core
from ._arrow import Table
from ._results import Result


class Checked(Result):
    """What `weigh check --json` prints. Rows count from 1, and `print` gives it in words."""

    #: `holds`, `broken` or `undecided`.
    verdict: str
    #: Whether it is broken, or the latest rows are far from the promise although that is not shown.
    failing: bool
    #: How each promised figure stands, with its record over time.
    standings: list[dict[str, Any]]
    #: The accuracy that the model promised, the one that it has had, and the lower bound on that.
    promised: float | None
    accuracy: float | None
    reliability: float | None
    #: If the promise is broken, the rows at which that began and was shown.
    breach: dict[str, Any] | None
    #: The record of each rule or band. `pandas.DataFrame` takes them.
    parts: list[dict[str, Any]]
    #: The names of the columns that have drifted.
    drifted: list[str]
    #: The population stability index of the predictions, and that of each column.
    psi: float | None
    column_psi: dict[str, float]
    text: str

    def __str__(self) -> str:
        return self.text


def check(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    target: str | None = None,
    group: str | None = None,
    independent: bool = False,
    by: str | None = None,
    report: str | PathLike[str] | None = None,
    out: str | PathLike[str] | None = None,
    delta: float = 0.05,
) -> Checked:
    """Says whether a model keeps its promise on new rows, and which columns have drifted.

    `model` is a fitted estimator, or the path of a saved model or of a text of rules. An estimator
    promises an accuracy if it was fitted with `folds` or `test`. The labels are `y`, or else the
    column of `X` that the model predicts or that `target` names; without any, only drift is
    checked. `by` names a column of `X` whose values get `segments`, and `report` writes a page.
    `out` saves the same rules with probabilities and a promise from these rows.
    """
    asked, table = dict(locals()), Table(X)
    columns = list(zip(table.names, table.columns, strict=True))
    if isinstance(model, str | PathLike):
        fitted = _core.Model.load(model)
    else:
        fitted = model._fitted()
        if not (table.named and hasattr(model, "feature_names_in_")):
            frame = model._frame(table, model._columns, range(len(model._columns)))[1]
            columns = list(zip(frame.column_names, frame.columns, strict=True))
    if y is not None:
        labels = target or fitted.target()
        if {labels, fitted.target()} & set(fitted.used_columns()):
            raise ValueError(
                f"the labels are called {labels!r}, as a column that the model reads is; "
                "give y a name of its own, here and in fit"
            )
        columns = [(name, cells) for name, cells in columns if name != labels] + [(labels, y)]
    said, text = _core.check(fitted, table.frame(columns), asked)
    return Checked(json.loads(said), text=text)
