"""The scikit-learn estimator of classes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin

from . import _core, _labels
from ._arrow import Numbers
from ._labels import Target
from ._online import OnlineLearning
from ._results import Result, Rule


@dataclass(kw_only=True, repr=False, eq=False)
class RuleClassifier(ClassifierMixin, OnlineLearning):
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

    class_weight: Mapping[Any, float] | Literal["balanced"] | None = None
    costs: Mapping[Any, float] | None = None
    scale: tuple[float, float, float] | None = None

    def _target(self, y: Any, weights: Any, rows: int, known: Any) -> tuple[Any, Target]:
        return _labels.encode(
            y, weights, rows, bool(self.keep_case), () if known is None else known
        )

    @property
    def rules_(self) -> list[Rule]:
        return [Rule(rule) for rule in self.findings_["rules"]]

    @property
    def accuracy_(self) -> float:
        return self._validated("accuracy")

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
        said, _ = self._predict(model, X, with_shares=False)
        return self._classes_of(model).take(np.frombuffer(said, np.uint32))

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """For each row, the probability of each of `classes_`."""
        model = self._fitted()
        _, flat = self._predict(model, X, with_shares=True)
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

    def _answers(self, model: _core.Model, said: Numbers, numbers: Numbers) -> Result:
        shares = {f"p({name})": it for name, it in zip(model.classes(), numbers, strict=True)}
        return Result(prediction=self._classes_of(model).take(said.astype(np.intp)), **shares)
