"""What the estimators of classes and of amounts share."""

import json
from collections.abc import Mapping, Sequence
from numbers import Integral
from os import PathLike
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import estimator_html_repr
from sklearn.utils.validation import check_is_fitted

from . import _arrow, _core, _display, _notes
from ._arrow import Frame, Table
from ._results import Result
from ._using import ModelUse

#: The parameters that each name a column.
COLUMNS = ("group", "time", "by", "exposure", "duration", "counts")
FORMS = ("auto", "formula", "scorecard", "segen")


class RuleEstimator(ModelUse, BaseEstimator):
    """The parameters of a fit, its model, and what was found of it."""

    form: str
    max_conditions: int | None
    keep: Sequence[str]
    folds: int
    delta: float
    threads: int | None
    # A regressor or a pickle of format version 1 lacks some of these.
    class_weight: Any = None
    costs: Mapping[Any, float] | None = None
    rising: Sequence[str] = ()
    falling: Sequence[str] = ()
    event: Any = None
    additive: bool = False
    scale: tuple[float, float, float] | None = None
    from_: Any = None
    require: Sequence[str] = ()
    exposure: str | None = None
    duration: str | None = None
    counts: str | None = None
    group: str | None = None
    time: str | None = None
    horizon: str | int | None = None
    by: str | None = None
    independent: bool = False
    missing: Sequence[str | float] | None = None
    numeric: Sequence[str] = ()
    categorical: Sequence[str] = ()
    text: Sequence[str] = ()
    keep_case: bool = False
    _stream: _core.Stream | None = None

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Opens a file from `save` or `weigh learn --out`, or of rules. It holds no `findings_`."""
        return cls._of(_core.Model.load(path))

    @classmethod
    def from_rules(cls, text: str) -> Self:
        """The model of a text such as `repaid is no if late > 2, else yes`, or from `to_rules`."""
        return cls._of(_core.Model.from_rules(text))

    @classmethod
    def _of(cls, model: _core.Model) -> Self:
        named = model.columns() != _arrow.numbered(len(model.columns()))
        return cls()._adopt(model, None, named)

    @property
    def conditions_(self) -> int:
        return self._fitted().conditions()

    @property
    def size_(self) -> int:
        return self._fitted().size()

    @property
    def units_(self) -> Result:
        return Result(self.findings_["units"])

    @property
    def findings_(self) -> Result:
        if (findings := self._records()) is None:
            raise AttributeError("a model from a file has its rules, but not their records")
        return findings

    @property
    def smaller_(self) -> list[Result]:
        self._validated(
            "r2" if self.findings_.get("law") or self.findings_.get("r2") else "reliability"
        )
        return [Result(smaller) for smaller in self.findings_["smaller"]]

    def __str__(self) -> str:
        if not self.__sklearn_is_fitted__():
            return repr(self)
        if self._stream:
            return self._stream.account()
        return _display.as_text(self._fitted(), self._records())

    def _repr_html_(self) -> str:
        if not self.__sklearn_is_fitted__():
            return str(estimator_html_repr(self))
        if self._stream:
            return _display.as_block(str(self))
        return _display.as_html(self._fitted(), self._records())

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": str(self), "text/html": self._repr_html_()}

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _options(self) -> Result:
        def check(name: str, holds: bool, wanted: str) -> None:
            if not holds:
                raise ValueError(f"{name} is {getattr(self, name)!r}; it must be {wanted}")

        def between(value: Any, least: int, most: int) -> bool:
            return isinstance(value, Integral) and least <= int(value) <= most

        cap, threads, weights = self.max_conditions, self.threads, self.class_weight
        by_name = weights if isinstance(weights, Mapping) else {}
        check("form", self.form in FORMS, f"one of {FORMS}")
        check("max_conditions", cap is None or between(cap, 0, 2**31), "None, 0 or more")
        check("class_weight", weights in (None, "balanced", by_name), "'balanced' or a dictionary")
        lists = (
            "keep",
            "require",
            "rising",
            "falling",
            "missing",
            "numeric",
            "categorical",
            "text",
        )
        for name in lists:
            check(name, not isinstance(getattr(self, name), str | int | float), "a list")
        for name in COLUMNS:
            check(name, np.ndim(getattr(self, name)) == 0, "the name of a column of X")
        check("scale", self.scale is None or np.shape(self.scale) == (3,), "like (600, 50, 20)")
        check("costs", isinstance(self.costs, Mapping | None), "a dictionary of classes")
        check("folds", between(self.folds, 0, 1000) and self.folds != 1, "0, or from 2 to 1000")
        check("threads", threads is None or between(threads, 1, 1024), "None, or from 1 to 1024")
        return Result(
            self.get_params(),
            additive=bool(self.additive),
            scale=self.scale,
            lines=_lines_of(self.from_),
            require=list(map(_arrow.header, self.require)),
            keep=list(map(_arrow.header, self.keep)),
            rising=list(map(_arrow.header, self.rising)),
            falling=list(map(_arrow.header, self.falling)),
            event=None if self.event is None else _arrow.text(self.event),
            missing=None if self.missing is None else list(map(_arrow.text, self.missing)),
            numeric=list(map(_arrow.header, self.numeric)),
            categorical=list(map(_arrow.header, self.categorical)),
            text=list(map(_arrow.header, self.text)),
            keep_case=bool(self.keep_case),
            dates=None,
            **{
                name: None if (own := getattr(self, name)) is None else str(own) for name in COLUMNS
            },
            horizon=None if self.horizon is None else str(self.horizon),
            independent=bool(self.independent),
            delta=float(self.delta),
            costs=[(_arrow.text(name), float(cost)) for name, cost in (self.costs or {}).items()],
            balanced=weights == "balanced",
            class_weights=[(_arrow.text(name), float(value)) for name, value in by_name.items()],
        )

    def _adopt(self, model: _core.Model, findings: str | None, named: bool) -> Self:
        self._begin(model, model.columns(), named)
        self._findings = None if findings is None else Result(json.loads(findings))
        for note in _core.notes(findings) if findings else ():
            _notes.warn(note)
        return self

    def _begin(self, model: _core.Model | None, columns: list[str], named: bool) -> None:
        self._model, self._findings, self._stream = model, None, None
        self._columns = columns
        self.n_features_in_ = len(columns)
        self.__dict__.pop("feature_names_in_", None)
        if named:
            self.feature_names_in_ = np.array(columns, dtype=object)

    def _fitted(self) -> _core.Model:
        check_is_fitted(self)
        model = self._stream.model() if self._stream else self._model
        assert model
        return model

    def _records(self) -> Result | None:
        check_is_fitted(self)
        return Result(json.loads(self._stream.standing())) if self._stream else self._findings

    def _validated(self, figure: str) -> float:
        if self.findings_.get(figure) is None:
            raise AttributeError(f"{figure}_ is measured on held-out rows; fit with folds=5")
        return float(self.findings_[figure])

    def _frame(self, table: Table, names: list[str], wanted: Sequence[int]) -> Frame:
        """The `wanted` ones among the columns that the model knows by these `names`."""
        if find := table.arranged(names, hasattr(self, "feature_names_in_")):
            return table.frame((names[index], find(index)) for index in wanted)
        if not self._stream and self._fitted().is_written():
            # A text of rules knows only the columns that it mentions, and not their places.
            if set(names) <= set(table.names):
                return table.frame((names[index], table.find(names[index])) for index in wanted)
            if hasattr(self, "feature_names_in_"):
                raise ValueError(
                    f"the rules name the columns {names[:12]}, and X has no names; pass a data "
                    "frame or a dictionary, or call the columns x0, x1 and so on in the rules"
                )
        if len(table.columns) != len(names):
            raise ValueError(
                f"X has {len(table.columns)} features, but {type(self).__name__} is expecting "
                f"{len(names)} features as input"
            )
        return table.frame((names[index], table.columns[index]) for index in wanted)


def _lines_of(given: Any) -> str | None:
    """The rules of a text of them, or of the file at a path."""
    if isinstance(given, PathLike):
        return _core.Model.load(given).to_rules()
    if not isinstance(given, str | None):
        raise ValueError(
            f"from_ is {given!r}; it must be a text of rules, as from to_rules, or a Path"
        )
    return given
