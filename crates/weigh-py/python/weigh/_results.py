"""Results: dictionaries with the keys that the program's `--json` prints."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class Result(dict[str, Any]):
    """A dictionary whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Rule(Result):
    """A rule of a formula. `rule["class"]` is the class that it speaks for."""

    text: str
    rows: int
    errors: int
    #: The share of its rows that have its class, and that over the share of all rows that do.
    rate: float | None
    lift: float | None
    #: The least share of its new rows that it gets right, with confidence 1 - delta.
    reliability: float


class Suspects(Result):
    """Columns with a place for each suspect row, worst first. `pandas.DataFrame` takes them."""

    #: Where the row is in `X`, from 0.
    position: NDArray[np.intp]
    label: NDArray[Any]
    likely: NDArray[Any]
    #: Only for amounts: what one was probably multiplied by, such as 10 or 0.01, or else NaN.
    factor: NDArray[np.float64]
    #: The probability of the row's own label, by models that saw none of the row's unit.
    probability: NDArray[np.float64]
    doubted: NDArray[np.bool_]
    #: The rules that speak for the likely label.
    rules: list[list[str]]
