"""The scikit-learn estimator of amounts."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin

from . import _core, _labels
from ._arrow import Numbers
from ._labels import Target
from ._results import Result
from ._using import ModelUse


@dataclass(kw_only=True, repr=False, eq=False)
class RuleRegressor(RegressorMixin, ModelUse):
    """The shortest readable description of amounts, some of which may be wrong.

    `X` is a pandas, Polars or Arrow table, or an array, with numbers, strings, dates, categoricals
    and missing values as they are. `print` shows the rules. The defaults need no tuning.

    Parameters
    ----------
    form
        Segments that each have a level (`"formula"`), effects that add up or multiply
        (`"scorecard"`), or whichever is shorter together with the amounts (`"auto"`).
    rising, falling
        Columns with which the amount never falls, or never rises.
    exposure
        The column of `X`, such as years or miles, for each unit of which `y` is so much.
    duration, event
        The column of `X` that says for how long a row was watched. `y` then says whether the event
        came: it is 1, true or yes, or else `event`.
    folds
        Also validate on so many folds, for `r2_` and `mean_error_`.
    delta
        The share of new amounts that lie outside `predict_interval`, and the chance that a stated
        bound is wrong.

    The others are as for `RuleClassifier`.

    Attributes
    ----------
    effects_
        `"add"` or `"multiply"`.
    r2_, mean_error_
        With `folds` or `test`, the figures of held-out rows. `findings_` has their bounds.
    concordance_, reliability_
        The same for durations: how often two rows are put in the right order, and its bound.
    conditions_, size_, points_, units_, smaller_, findings_
        As for `RuleClassifier`.
    """

    exposure: str | None = None
    duration: str | None = None

    def _target(self, y: Any, weights: Any, rows: int, known: Any) -> tuple[Any, Target]:
        target = _labels.outcomes(y, weights, rows, self.duration)
        if rows == 1 and known is None:
            raise ValueError("one sample is too few to learn amounts from")
        return None, target

    def predict(self, X: Any, *, within: float | None = None) -> NDArray[np.float64]:
        """The mean amount of each row. Named columns are found by name, and others are ignored.

        For durations it is the chance of the event `within` a time, or else the row's risk over
        that of a typical row.
        """
        model = self._fitted()
        return self._estimates(model if within is None else model.within(within), X)[:, 0].copy()

    def predict_interval(self, X: Any) -> NDArray[np.float64]:
        """For each row, the low and the high end, which hold all but `delta` of new amounts."""
        if "low" not in self._fitted().estimate_names():
            raise ValueError("a model of durations has no low and high end")
        return self._estimates(self._fitted(), X)[:, 1:].copy()

    @property
    def effects_(self) -> str:
        return str(self._fitted().effects())

    @property
    def r2_(self) -> float:
        return self._validated("r2")

    @property
    def mean_error_(self) -> float:
        return self._validated("mean_error")

    @property
    def concordance_(self) -> float:
        return self._validated("concordance")

    @classmethod
    def _of(cls, model: _core.Model) -> Self:
        if model.effects() is None:
            raise ValueError("this model predicts classes; open it as a RuleClassifier")
        return super()._of(model)

    def _estimates(self, model: _core.Model, X: Any) -> NDArray[np.float64]:
        return np.frombuffer(self._predict(model, X, with_shares=True)[1]).reshape(-1, 3)

    def _answers(self, model: _core.Model, said: Numbers, numbers: Numbers) -> Result:
        return Result(zip(model.estimate_names(), numbers, strict=False))
