"""The scikit-learn estimator of classes."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin

from . import _core, _labels
from ._arrow import to_learn_from
from ._estimator import RuleEstimator
from ._online import OnlineLearning
from ._results import Result, Rule


class RuleClassifier(ClassifierMixin, RuleEstimator, OnlineLearning):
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
    counts
        The column of `X` that says how many cases a row stands for, as in a pivot table.
    additive
        Give a scorecard whose lines each read one column.
    scale
        A score, its odds to 1 against the event, and the points that double those.
    from_
        A text of rules, or the `Path` of one or of a saved model. Its lines, bins and conditions
        are kept, and only their points are fitted.
    require
        Columns that the scorecard must have. Their bins are searched for, also with `from_`.
    keep
        Columns to use although they look like keys or identifiers.
    group
        The column of `X` that names each row's person or thing. By default it is found.
    time
        The column of `X` that says when each row happened. By default it is found.
    horizon
        How far ahead a bound in time reaches: "90d", "2y", or a number of the table's steps.
    independent
        Take the rows to be unrelated, and look for no keys, copies or runs.
    missing
        The strings and numbers that stand for a missing value, in place of the usual words.
    numeric, categorical, text
        Columns to read only as amounts, only as categories, and as free text for their words.
    keep_case
        Labels and categories that differ in case or in leading zeros are different values.
    folds
        Also validate on so many folds, for `accuracy_` and `reliability_`.
    by
        A column of `X`. `findings_["segments"]` has the held-out figures for each of its values.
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
        counts: str | None = None,
        additive: bool = False,
        scale: tuple[float, float, float] | None = None,
        from_: str | PathLike[str] | None = None,
        require: Sequence[str] = (),
        keep: Sequence[str] = (),
        group: str | None = None,
        time: str | None = None,
        horizon: str | int | None = None,
        independent: bool = False,
        missing: Sequence[str | float] | None = None,
        numeric: Sequence[str] = (),
        categorical: Sequence[str] = (),
        text: Sequence[str] = (),
        keep_case: bool = False,
        folds: int = 0,
        by: str | None = None,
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
        self.counts = counts
        self.additive = additive
        self.scale = scale
        self.from_ = from_
        self.require = require
        self.keep = keep
        self.group = group
        self.time = time
        self.horizon = horizon
        self.independent = independent
        self.missing = missing
        self.numeric = numeric
        self.categorical = categorical
        self.text = text
        self.keep_case = keep_case
        self.folds = folds
        self.by = by
        self.delta = delta
        self.threads = threads

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        test: tuple[Any, ...] | None = None,
    ) -> Self:
        """Learns from all rows. Only the ratios of weights matter: a row is one observation.

        `groups` has the key of each row, such as its patient. `test` is an `X` and a `y` that were
        held out, with their groups if there are any, to validate on in place of folds.
        """
        options, table = self._options(), to_learn_from(X)
        classes, target = _labels.encode(y, sample_weight, table.rows, options.keep_case)
        held_out = None
        if test is not None:
            other = to_learn_from(test[0])
            labels = _labels.encode(test[1], None, other.rows, options.keep_case, classes)[1]
            held_out = other.frame(), labels, _labels.keys(*test[2:])
        keys = _labels.keys(groups)
        model, findings = _core.learn(table.frame(), target, options, held_out, keys)
        self.classes_ = classes
        return self._adopt(model, findings, table.named)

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

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each row. Named columns are found by name, and others are ignored."""
        model = self._fitted()
        said, _ = model.predict(*self._inputs(model, X), False, self._options().threads)
        return self._classes_of(model).take(np.frombuffer(said, np.uint32))

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """For each row, the probability of each of `classes_`."""
        model = self._fitted()
        _, flat = model.predict(*self._inputs(model, X), True, self._options().threads)
        places = _labels.places(model.classes(), self.classes_)
        shares = np.frombuffer(flat).reshape(-1, len(places))
        if np.array_equal(places, np.arange(len(self.classes_))):
            return shares
        probabilities = np.zeros((len(shares), len(self.classes_)))
        probabilities[:, places] = shares
        return probabilities

    def _classes_of(self, model: _core.Model) -> NDArray[Any]:
        """The user's own values for the model's classes, in its order."""
        return self.classes_[_labels.places(model.classes(), self.classes_)]

    @classmethod
    def _of(cls, model: _core.Model) -> Self:
        if model.effects() is not None:
            raise ValueError("this model predicts amounts; open it as a RuleRegressor")
        loaded = super()._of(model)
        loaded.classes_ = _labels.from_file(model.classes())
        return loaded

    def _answers(self, model: _core.Model, said: bytearray, numbers: bytearray) -> Result:
        shares = np.frombuffer(numbers).reshape(-1, len(model.classes()))
        columns = Result(prediction=self._classes_of(model).take(np.frombuffer(said, np.uint32)))
        columns |= {f"p({name})": shares[:, place] for place, name in enumerate(model.classes())}
        return columns
