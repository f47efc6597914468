"""The scikit-learn estimator of amounts."""

from collections.abc import Sequence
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
        self.rising = rising
        self.falling = falling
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
        target, held_out = _labels.amounts(y, sample_weight, table.rows), None
        if table.rows == 1:
            raise ValueError("one sample is too few to learn amounts from")
        if test is not None:
            other = to_learn_from(test[0])
            held_out = other.frame(), _labels.amounts(test[1], None, other.rows)
        model, findings = _core.learn(table.frame(), target, options, held_out)
        return self._adopt(model, findings, table.named)

    def predict(self, X: Any) -> NDArray[np.float64]:
        """The mean amount of each row. Named columns are found by name, and others are ignored."""
        return self._estimates(X)[:, 0].copy()

    def predict_interval(self, X: Any) -> NDArray[np.float64]:
        """For each row, the low and the high end, which hold all but `delta` of new amounts."""
        return self._estimates(X)[:, 1:].copy()

    @property
    def effects_(self) -> str:
        return str(self._fitted().effects())

    @property
    def r2_(self) -> float:
        return self._validated("r2")

    @property
    def mean_error_(self) -> float:
        return self._validated("mean_error")

    @classmethod
    def _of(cls, model: _core.Model) -> Self:
        if model.effects() is None:
            raise ValueError("this model predicts classes; open it as a RuleClassifier")
        return super()._of(model)

    def _estimates(self, X: Any) -> NDArray[np.float64]:
        model = self._fitted()
        _, flat = model.predict(*self._inputs(model, X), True, self._options().threads)
        return np.frombuffer(flat).reshape(-1, 3)

    def _answers(self, model: _core.Model, said: bytearray, numbers: bytearray) -> Result:
        columns = np.frombuffer(numbers).reshape(-1, 3).T
        return Result(zip(("prediction", "low", "high"), columns, strict=True))
