"""The scikit-learn estimator."""

import json
from collections.abc import Mapping, Sequence
from numbers import Integral
from os import PathLike
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import estimator_html_repr
from sklearn.utils.validation import check_is_fitted

from . import _arrow, _core, _display, _labels, _notes
from ._arrow import Frame, Table, to_learn_from
from ._online import OnlineLearning
from ._results import Result, Rule, Suspects
from ._using import ModelUse

FORMS = ("auto", "formula", "scorecard", "segen")


class RuleClassifier(ModelUse, OnlineLearning, ClassifierMixin, BaseEstimator):
    """The shortest readable description of the labels, some of which may be wrong.

    `X` is a pandas, Polars or Arrow table, or an array, with numbers, strings, categoricals and
    missing values as they are. `print` shows the rules. The defaults need no tuning.

    Parameters
    ----------
    form
        Rules in order (`"formula"`), points that add up (`"scorecard"`), whichever is shorter
        together with the labels (`"auto"`), or Segen's method as published (`"segen"`).
    max_conditions
        A hard cap on the comparisons and slopes that a reader must read.
    class_weight
        `"balanced"`, or a weight for some of the classes.
    costs
        For some of the classes, the cost of missing one of its rows. The others cost 1. Costs move
        the predictions, and not the probabilities.
    rising, falling
        Columns with which the chance of the event never falls, or never rises.
    event
        The class whose chance those speak of. Of two classes, it is the rarer unless named.
    keep
        Columns to use although they look like keys or identifiers.
    group
        The column of `X` that names each row's person or thing. By default it is found.
    time
        The column of `X` that says when each row happened. By default it is found.
    independent
        Take the rows to be unrelated, and look for no keys, copies or runs.
    missing
        The strings and numbers that stand for a missing value, in place of the usual words.
    numeric, categorical
        Columns to read only as amounts, and only as categories.
    keep_case
        Labels and categories that differ in case or in leading zeros are different values.
    folds
        Also validate on so many folds, for `accuracy_` and `reliability_`.
    delta
        The chance that a stated bound is wrong.
    threads
        All cores by default. The result is the same at any number.

    Attributes
    ----------
    rules_
        Each rule's text, record and reliability. A scorecard has `bands_` instead.
    conditions_, size_
        The comparisons and slopes in the description, and the numbers and categories it prints.
    units_
        How the rows were found to be related.
    accuracy_, reliability_
        With `folds` or `test`, the accuracy on held-out rows, and its lower bound.
    auc_, bands_, smaller_
        With those, the AUC of two classes, a scorecard's rates by its total, and the figures of
        smaller models. `pandas.DataFrame` takes the last two.
    findings_
        All that `weigh learn --json`, or `weigh stream --json`, prints of a model.
    """

    # A pickle of format version 1 has none of these.
    costs: Mapping[Any, float] | None = None
    rising: Sequence[str] = ()
    falling: Sequence[str] = ()
    event: Any = None
    group: str | None = None
    time: str | None = None
    independent: bool = False
    missing: Sequence[str | float] | None = None
    numeric: Sequence[str] = ()
    categorical: Sequence[str] = ()
    keep_case: bool = False

    def __init__(
        self,
        *,
        form: Literal["auto", "formula", "scorecard", "segen"] = "auto",
        max_conditions: int | None = None,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        costs: Mapping[Any, float] | None = None,
        rising: Sequence[str] = (),
        falling: Sequence[str] = (),
        event: Any = None,
        keep: Sequence[str] = (),
        group: str | None = None,
        time: str | None = None,
        independent: bool = False,
        missing: Sequence[str | float] | None = None,
        numeric: Sequence[str] = (),
        categorical: Sequence[str] = (),
        keep_case: bool = False,
        folds: int = 0,
        delta: float = 0.05,
        threads: int | None = None,
    ) -> None:
        self.form = form
        self.max_conditions = max_conditions
        self.class_weight = class_weight
        self.costs = costs
        self.rising = rising
        self.falling = falling
        self.event = event
        self.keep = keep
        self.group = group
        self.time = time
        self.independent = independent
        self.missing = missing
        self.numeric = numeric
        self.categorical = categorical
        self.keep_case = keep_case
        self.folds = folds
        self.delta = delta
        self.threads = threads

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, test: tuple[Any, Any] | None = None
    ) -> Self:
        """Learns from all rows. Only the ratios of weights matter: a row is one observation.

        `test` is an `X` and a `y` that were held out, to validate on in place of folds.
        """
        options, table = self._options(), to_learn_from(X)
        classes, target = _labels.encode(y, sample_weight, table.rows, options.keep_case)
        held_out = None
        if test is not None:
            other = to_learn_from(test[0])
            labels = _labels.encode(test[1], None, other.rows, options.keep_case, classes)[1]
            held_out = other.frame(), labels
        model, findings = _core.learn(table.frame(), target, options, held_out)
        return self._adopt(model, findings, classes, table.named)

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
        return cls()._adopt(model, None, _labels.from_file(model.classes()), named)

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
    def rules_(self) -> list[Rule]:
        return [Rule(rule) for rule in self.findings_["rules"]]

    @property
    def accuracy_(self) -> float:
        return self._validated("accuracy")

    @property
    def reliability_(self) -> float:
        return self._validated("reliability")

    @property
    def auc_(self) -> float:
        return self._validated("auc")

    @property
    def bands_(self) -> list[Result]:
        self._validated("accuracy")
        return [Result(band) for band in self.findings_["bands"]]

    @property
    def smaller_(self) -> list[Result]:
        self._validated("accuracy")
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
        return hasattr(self, "classes_")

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
        for name in ("keep", "rising", "falling", "missing", "numeric", "categorical"):
            check(name, not isinstance(getattr(self, name), str | int | float), "a list")
        for name in ("group", "time"):
            check(name, np.ndim(getattr(self, name)) == 0, "the name of a column of X")
        check("costs", isinstance(self.costs, Mapping | None), "a dictionary of classes")
        check("folds", between(self.folds, 0, 1000) and self.folds != 1, "0, or from 2 to 1000")
        check("threads", threads is None or between(threads, 1, 1024), "None, or from 1 to 1024")
        return Result(
            self.get_params(),
            keep=[str(name) for name in self.keep],
            rising=[str(name) for name in self.rising],
            falling=[str(name) for name in self.falling],
            event=None if self.event is None else _arrow.text(self.event),
            missing=None if self.missing is None else list(map(_arrow.text, self.missing)),
            numeric=list(map(str, self.numeric)),
            categorical=list(map(str, self.categorical)),
            keep_case=bool(self.keep_case),
            group=None if self.group is None else str(self.group),
            time=None if self.time is None else str(self.time),
            independent=bool(self.independent),
            delta=float(self.delta),
            costs=[(_arrow.text(name), float(cost)) for name, cost in (self.costs or {}).items()],
            balanced=weights == "balanced",
            class_weights=[(_arrow.text(name), float(value)) for name, value in by_name.items()],
        )

    def _adopt(
        self, model: _core.Model, findings: str | None, classes: NDArray[Any], named: bool
    ) -> Self:
        self._begin(model, model.columns(), named)
        self._findings = None if findings is None else Result(json.loads(findings))
        self.classes_ = classes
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
        if len(table.columns) != len(names):
            # A text of rules knows only the columns of an array that it mentions.
            if not self._stream and self._findings is None and set(names) <= set(table.names):
                return table.frame((names[index], table.find(names[index])) for index in wanted)
            raise ValueError(
                f"X has {len(table.columns)} features, but {type(self).__name__} is expecting "
                f"{len(names)} features as input"
            )
        return table.frame((names[index], table.columns[index]) for index in wanted)


def suspects(
    X: Any, y: Any, sample_weight: Any = None, *, all: bool = False, **parameters: Any
) -> Suspects:
    """The rows whose labels are probably wrong, worst first; with `all`, every row, ranked.

    The other `parameters` are those of `RuleClassifier`.
    """
    options, table = RuleClassifier(**parameters)._options(), to_learn_from(X)
    classes, target = _labels.encode(y, sample_weight, table.rows, options.keep_case)
    model, text = _core.suspects(table.frame(), target, options, all)
    judged, rules = json.loads(text), model.rules()
    found = judged["rows"]
    if judged["too_weak_for"]:
        _notes.warn(f"the rules are too weak to doubt a label of {judged['too_weak_for']}")
    classes = classes[_labels.places(model.classes(), classes)]

    def column(key: str, dtype: type) -> NDArray[Any]:
        return np.array([suspect[key] for suspect in found], dtype)

    return Suspects(
        position=column("row", np.intp),
        label=classes[column("label", np.intp)],
        likely=classes[column("likely", np.intp)],
        probability=column("probability", np.float64),
        doubted=column("doubted", np.bool_),
        rules=[[rules[index] for index in suspect["rules"]] for suspect in found],
    )
