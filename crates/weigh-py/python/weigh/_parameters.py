"""The parameters of the estimators, checked, and in the form that the compiled part takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from os import PathLike
from typing import Any, Literal

import numpy as np
from sklearn.base import BaseEstimator

from . import _arrow, _core
from ._results import Result

#: The parameters that each name a column, and those that list columns.
COLUMNS = ("group", "time", "by", "exposure", "duration", "counts")
LISTS = ("keep", "require", "rising", "falling", "numeric", "categorical", "text")
FORMS = ("auto", "formula", "scorecard", "segen")


@dataclass(kw_only=True, repr=False, eq=False)
class Parameters(BaseEstimator):
    """Those that classes and amounts share. An old pickle that lacks one finds its default here."""

    form: Literal["auto", "formula", "scorecard", "segen"] = "auto"
    max_conditions: int | None = None
    rising: Sequence[str] = ()
    falling: Sequence[str] = ()
    event: Any = None
    counts: str | None = None
    additive: bool = False
    from_: str | PathLike[str] | None = None
    require: Sequence[str] = ()
    keep: Sequence[str] = ()
    group: str | None = None
    time: str | None = None
    horizon: str | int | None = None
    independent: bool = False
    missing: Sequence[str | float] | None = None
    numeric: Sequence[str] = ()
    categorical: Sequence[str] = ()
    text: Sequence[str] = ()
    keep_case: bool = False
    folds: int = 0
    by: str | None = None
    delta: float = 0.05
    threads: int | None = None

    def _options(self) -> Result:
        given = Result(dict.fromkeys((*COLUMNS, "class_weight", "costs", "scale")))
        given |= self.get_params()

        def check(name: str, holds: bool, wanted: str) -> None:
            if not holds:
                raise ValueError(f"{name} is {given[name]!r}; it must be {wanted}")

        def between(value: Any, least: int, most: int) -> bool:
            return isinstance(value, Integral) and least <= int(value) <= most

        cap, threads, weights = self.max_conditions, self.threads, given.class_weight
        by_name = weights if isinstance(weights, Mapping) else {}
        check("form", self.form in FORMS, f"one of {FORMS}")
        check("max_conditions", cap is None or between(cap, 0, 2**31), "None, 0 or more")
        check("class_weight", weights in (None, "balanced", by_name), "'balanced' or a dictionary")
        for name in (*LISTS, "missing"):
            check(name, not isinstance(given[name], str | int | float), "a list")
        for name in COLUMNS:
            check(name, np.ndim(given[name]) == 0, "the name of a column of X")
        check("scale", given.scale is None or np.shape(given.scale) == (3,), "like (600, 50, 20)")
        check("costs", isinstance(given.costs, Mapping | None), "a dictionary of classes")
        check("folds", between(self.folds, 0, 1000) and self.folds != 1, "0, or from 2 to 1000")
        check("threads", threads is None or between(threads, 1, 1024), "None, or from 1 to 1024")
        is_rules = isinstance(self.from_, str | PathLike | None)
        check("from_", is_rules, "a text of rules, as from to_rules, or a Path")

        if isinstance(self.from_, PathLike):
            given["from_"] = _core.Model.load(self.from_).to_rules()
        given |= {name: list(map(_arrow.header, given[name])) for name in LISTS}
        given |= {
            name: str(given[name]) for name in (*COLUMNS, "horizon") if given[name] is not None
        }
        given |= {name: bool(given[name]) for name in ("additive", "keep_case", "independent")}
        for name, numbers in (("costs", given.costs or {}), ("class_weight", by_name)):
            given[name] = [(_arrow.text(label), float(it)) for label, it in numbers.items()]
        given["event"] = None if self.event is None else _arrow.text(self.event)
        given["missing"] = None if self.missing is None else list(map(_arrow.text, self.missing))
        return Result(given, delta=float(self.delta), balanced=weights == "balanced", dates=None)
