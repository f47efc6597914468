"""How far records of predictions can be trusted."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrow import Numbers, Table, listed
from ._results import Result


class Reliability(NamedTuple):
    """One bound, from both sides. Each keeps its digits where the other is nearly 1."""

    #: The least accuracy.
    reliability: Numbers
    #: The greatest error rate.
    p_hat: Numbers


#: What counts as one number. NumPy's own scalars are among them.
_SCALARS = (int, float, np.number)
#: Makes a named tuple in a third of the time that its class takes.
_new_tuple = tuple.__new__


def reliability(
    n: ArrayLike,
    r: ArrayLike,
    delta: ArrayLike = 0.05,
    *,
    method: Literal["laird", "clopper-pearson", "anytime"] = "laird",
) -> Reliability:
    """What `n` predictions with `r` errors show, with confidence `1 - delta`. Arrays broadcast.

    `"laird"` is Laird's posterior bound. `"clopper-pearson"` holds in repeated trials of a fixed
    size, and `"anytime"` holds however often you look.
    """
    if isinstance(n, _SCALARS) and isinstance(r, _SCALARS) and isinstance(delta, _SCALARS):
        return _new_tuple(Reliability, _core.reliability_of_one(n, r, delta, method))
    given = np.broadcast_arrays(*(np.asarray(array, np.float64) for array in (n, r, delta)))
    bounds = np.frombuffer(_core.reliability([array.flatten() for array in given], method))
    return Reliability(*(bounds[side::2].reshape(given[0].shape)[()] for side in (0, 1)))


class Leaderboard(Result):
    """What `weigh compare --json` prints. Rows count from 1."""

    #: The first predictor that was shown to be above `min_accuracy`, and at which row.
    endorsed: str | None
    endorsed_at: int | None
    #: The predictor that was shown to be better than all others.
    best: str | None
    #: The one that is ahead, shown or not.
    leader: str | None
    #: The record and bounds of each, best first. `pandas.DataFrame` takes them.
    predictors: list[dict[str, Any]]
    #: The leader against each of the others, with bounds on the difference.
    duels: list[dict[str, Any]]
    #: What they are judged by: accuracy, score, loss, brier, absolute_error or cost.
    measure: str


def compare(
    log: Any,
    truth: str | None = None,
    *,
    predictors: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    scores: bool = False,
    losses: bool = False,
    range: tuple[float, float] | None = None,
    tolerance: float | None = None,
    relative: bool = False,
    event: Any = None,
    costs: Mapping[Any, float] | None = None,
    by: str | None = None,
    value: str | None = None,
    item: str | Sequence[str] | None = None,
    group: str | None = None,
    independent: bool = False,
    numeric: Sequence[str] = (),
    categorical: Sequence[str] = (),
    min_accuracy: float | None = None,
    stop: bool = False,
    once: bool = False,
    delta: float = 0.05,
) -> Leaderboard:
    """Weighs predictors as `weigh compare` does. The bounds hold however often you look.

    All columns but `truth` are `predictors` by default, and a missing value is no prediction.
    Classes are judged by accuracy or `costs`, probabilities (of `event`) by the Brier score, and
    amounts by their errors. With a `tolerance`, a number is right within that distance or, if
    `relative`, that share of the true value. With `scores` or `losses`, each cell is already one,
    within `range`. A long log names its predictors in `by`, has their values in `value`, and pairs
    its rows by the columns in `item`. The rows of one `group` count as one trial. With `once`, the
    log is finished and looked at only this once, which gives closer bounds.
    """
    asked, table = Result(locals()), Table(log)
    for name in ("predictors", "ignore", "item", "numeric", "categorical"):
        asked[name] = listed(asked[name])
    asked["event"] = None if event is None else str(event)
    asked["costs"] = [(str(label), cost) for label, cost in (costs or {}).items()]
    # Only the columns in use are converted, so the others may hold anything.
    names = [name for name in (truth, by, value, *asked.item, group) if name is not None]
    if by is None:
        names += table.names if predictors is None else asked.predictors
        names = [name for name in names if name not in asked.ignore or name in (truth, group)]
        for name in asked.pop("ignore"):
            table.find(name)
    frame = table.frame((name, table.find(name)) for name in dict.fromkeys(names))
    board = json.loads(_core.compare(frame, asked))
    del board["input"]
    return Leaderboard(board)
