"""The scikit-learn estimator of amounts."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin

from . import _core, _labels
from ._arrow import to_learn_from
from ._estimator import RuleEstimator
from ._results import Result


class RuleRegressor(RegressorMixin, RuleEstimator):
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

    def __init__(
        self,
        *,
        form: Literal["auto", "formula", "scorecard"] = "auto",
        max_conditions: int | None = None,
        rising: Sequence[str] = (),
        falling: Sequence[str] = (),
        exposure: str | None = None,
        duration: str | None = None,
        event: Any = None,
        counts: str | None = None,
        additive: bool = False,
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
        self.rising = rising
        self.falling = falling
        self.exposure = exposure
        self.duration = duration
        self.event = event
        self.counts = counts
        self.additive = additive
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
        target, held_out = _labels.outcomes(y, sample_weight, table.rows, options), None
        if table.rows == 1:
            raise ValueError("one sample is too few to learn amounts from")
        if test is not None:
            other = to_learn_from(test[0])
            outcomes = _labels.outcomes(test[1], None, other.rows, options)
            held_out = other.frame(), outcomes, _labels.keys(*test[2:])
        keys = _labels.keys(groups)
        model, findings = _core.learn(table.frame(), target, options, held_out, keys)
        return self._adopt(model, findings, table.named)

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

    @property
    def reliability_(self) -> float:
        return self._validated("reliability")

    @classmethod
    def _of(cls, model: _core.Model) -> Self:
        if model.effects() is None:
            raise ValueError("this model predicts classes; open it as a RuleClassifier")
        return super()._of(model)

    def _estimates(self, model: _core.Model, X: Any) -> NDArray[np.float64]:
        _, flat = model.predict(*self._inputs(model, X), True, self._options().threads)
        return np.frombuffer(flat).reshape(-1, 3)

    def _answers(self, model: _core.Model, said: bytearray, numbers: bytearray) -> Result:
        columns = np.frombuffer(numbers).reshape(-1, 3).T
        return Result(zip(model.estimate_names(), columns, strict=False))
