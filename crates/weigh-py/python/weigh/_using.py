"""The half of an estimator that applies a fitted model, and hands it on."""

from os import PathLike
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from . import _core
from ._arrow import Frame, Numbers, Table
from ._estimator import RuleEstimator
from ._results import Result

#: A two-dimensional array's cells row after row, its width, and the place of each wanted column.
Matrix = tuple[pa.Table, int, list[tuple[str, int]]]
#: From this many rows on, passing over a column costs more than looking at its type.
MANY_ROWS = 10_000


class ModelUse(RuleEstimator):
    """Predictions, their reasons, and the model as a file, as rules and as code."""

    def explain(self, X: Any, reasons: int = 3) -> Any:
        """What is predicted of each row, its total, and up to so many `reasons` that speak for it.

        The result is a pandas or Polars data frame if `X` is one, and else a dictionary of columns.
        """
        if not 0 <= reasons <= 1000:
            raise ValueError(f"reasons is {reasons!r}; it must be from 0 to 1000")
        model = self._fitted()
        frame = self._frame(Table(X), self._columns, self._wanted(model))
        flat, found = model.explain(frame, reasons, self._options().threads)
        # Each row has its class, its probabilities or its amount with both ends, and its total.
        numbers = np.frombuffer(flat).reshape(-1, (len(model.classes()) or 3) + 2).T.copy()
        columns = self._answers(model, numbers[0], numbers[1:-1])
        columns["total"] = numbers[-1]
        for place, (names, points, values) in enumerate(found, 1):
            columns[f"reason_{place}"] = np.array(names, dtype=object)
            columns[f"points_{place}"] = np.array(points, dtype=float)
            columns[f"value_{place}"] = np.array(values, dtype=object)
        return like(X, columns)

    @property
    def points_(self) -> list[Result]:
        """A scorecard's entries, which `pandas.DataFrame` takes. A formula has none."""
        keys = "line", "column", "entry", "class", "points"
        return [Result(zip(keys, entry, strict=True)) for entry in self._fitted().points()]

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the file that `weigh predict` and `weigh show` take."""
        self._fitted().save(path)

    def to_rules(self) -> str:
        """A text that a person can edit, and that `from_rules` and the program take as a model."""
        return self._fitted().to_rules()

    def to_sql(
        self,
        table: str = "data",
        *,
        dialect: Literal["standard", "sqlite", "duckdb", "postgres", "text"] = "standard",
        exact_names: bool = False,
        reasons: int = 0,
    ) -> str:
        """A query that adds the `prediction`, with its probabilities or ends, to `table`.

        `exact_names` is for a PostgreSQL table whose names were quoted with capitals. `reasons`
        adds so many of those that `explain` gives.
        """
        if not 0 <= reasons <= 20:
            raise ValueError(f"reasons is {reasons!r}; it must be from 0 to 20")
        return self._fitted().to_sql(locals())

    def to_python(self) -> str:
        """A module with `predict(row)`, and `probabilities` or `interval`. It needs no weigh."""
        return self._fitted().to_python()

    def _wanted(self, model: _core.Model) -> list[int]:
        places = {name: place for place, name in enumerate(self._columns)}
        return [places[name] for name in model.used_columns()]

    def _predict(self, model: _core.Model, X: Any, with_shares: bool) -> list[bytearray]:
        return model.predict(*self._inputs(model, X), with_shares, self._options().threads)

    def _inputs(self, model: _core.Model, X: Any) -> tuple[Frame, Matrix | None]:
        """The wanted columns. Those of an array of rows are lent as they lie, if they can be."""
        table, wanted = Table(X), self._wanted(model)
        if table.rows >= MANY_ROWS:
            table.columns = [unscanned(column) for column in table.columns]
        is_matrix = type(X) is np.ndarray and X.dtype in ("f8", "f4", "i8", "i4")
        is_plain = is_matrix and X.flags.c_contiguous and X.flags.aligned
        if not is_plain or X.shape[1] != len(self._columns) or model.is_written():
            return self._frame(table, self._columns, wanted), None
        plain = set(model.plain_columns())
        lent = [(self._columns[place], place) for place in wanted if self._columns[place] in plain]
        others = [place for place in wanted if self._columns[place] not in plain]
        matrix = pa.table({"cells": X.ravel()}), X.shape[1], lent
        return self._frame(table, self._columns, others), matrix

    def _answers(self, model: _core.Model, said: Numbers, numbers: Numbers) -> Result:
        """The prediction and its probabilities or ends, as columns."""
        raise NotImplementedError


def unscanned(column: Any) -> Any:
    """A pandas column of floats in Arrow. Its NaNs are empty cells without being made nulls."""
    is_floats = hasattr(column, "iloc") and column.dtype == np.dtype(np.float64)
    if is_floats and (cells := column.to_numpy()).flags.c_contiguous and cells.flags.aligned:
        return pa.chunked_array([cells])
    return column


def like(X: Any, columns: Result) -> Any:
    """The columns as the kind of data frame that `X` is, if it is one."""
    if hasattr(X, "iloc"):
        return type(X)(columns, index=X.index)
    if hasattr(X, "with_columns"):
        return type(X)({name: pa.array(cells, from_pandas=True) for name, cells in columns.items()})
    return columns
