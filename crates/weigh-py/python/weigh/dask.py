"""weigh on Dask DataFrames. Needs the extra `weigh[dask]`.

Every task is a pure function of its inputs, so Dask can repeat it when a worker is lost.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

try:
    import dask.dataframe as dd
    import pandas as pd
    from dask import delayed
    from distributed import Client, get_client
except ImportError as error:
    raise ImportError(f'{error}; install "dask[dataframe,distributed]" for weigh.dask') from error

from . import _core, _labels, _profiles
from ._arrow import Table, text
from ._classifier import RuleClassifier
from ._profiles import Profiles
from ._regressor import RuleRegressor
from ._results import Result

__all__ = ["fit", "predict", "predict_interval", "predict_proba", "profile"]

#: The rows that show whether a target's numbers are classes or amounts.
SAMPLED_ROWS = 5000
#: The most answers that are merged in one place.
FAN_IN = 16


@dataclass
class _Rows:
    """A partition on its worker."""

    core: _core.Partition
    classes: NDArray[Any]
    size: int

    def __sizeof__(self) -> int:
        # By this, Dask sends each task to its rows, and not the rows to the task.
        return self.size


def _hold(
    part: Any, number: int, names: tuple[str, str | None], options: Result, known: Any
) -> _Rows:
    """`known` has classes whose spellings are kept, or is `None` for amounts."""
    target, weights = names
    table = Table(part.drop(columns=list(filter(None, names))))
    y, weighted, classes = part[target], part[weights] if weights else None, np.array([])
    if known is None:
        labels = _labels.outcomes(y, weighted, table.rows, options.duration)
    else:
        classes, labels = _labels.encode(y, weighted, table.rows, options.keep_case, known)
    size = 9 * table.rows * (len(table.columns) + 1)
    return _Rows(_core.Partition.of(number, (table.frame(), labels), options), classes, size)


def _some(part: Any, rows: int) -> Any:
    return part.sample(min(len(part), rows), random_state=0)


def _judge(parts: list[Any], names: tuple[str, str | None], options: Result) -> bool:
    rows = pd.concat(parts)
    table = Table(rows.drop(columns=list(filter(None, names))))
    return _labels.are_amounts(table, rows[names[0]], options)


def _are_amounts(data: Any, names: tuple[str, str | None], options: Result, cluster: Any) -> bool:
    """Whether the target holds amounts, as a sample shows on one worker."""
    if (declared := _labels.declared_amounts(names[0], options, ())) is not None:
        return declared
    if data._meta[names[0]].dtype.kind not in "iuf":
        return False
    parts = [delayed(_some)(it, SAMPLED_ROWS // data.npartitions + 1) for it in data.to_delayed()]
    judge = delayed(partial(_judge, names=names, options=options))
    return bool(cluster.compute(judge(parts)).result())


def _about(rows: _Rows) -> tuple[NDArray[Any], str | None]:
    return rows.classes, rows.core.dates()


def _answer(rows: _Rows, question: bytes) -> bytes:
    return rows.core.answer(question)


def fit(
    data: Any,
    target: str,
    *,
    weights: str | None = None,
    client: Client | None = None,
    **parameters: Any,
) -> RuleClassifier | RuleRegressor:
    """Learns to predict the column `target` of a Dask DataFrame from its other columns.

    `weights` names a column of row weights. The other `parameters` are those of the estimator,
    and so is the search. That is a `RuleRegressor` where the program would take the target as
    amounts, which `numeric` or `categorical` can settle.
    With `folds`, one worker validates it on a sample of 25,000 rows or more.
    Workers send it sums, and never a row. `traffic_` on the result
    counts the `rounds`, and the bytes of their `questions` and `answers` for one partition.
    """
    is_rate = bool(parameters.get("exposure") or parameters.get("duration"))
    options = (RuleRegressor if is_rate else RuleClassifier)(**parameters)._options()
    if options.by:
        raise ValueError("by is for a table in memory; hold partitions out, and check")
    for name in filter(None, [target, weights]):
        Table(data._meta).find(name)
    cluster = client or get_client()

    def hold(known: Any) -> tuple[list[Any], list[NDArray[Any]]]:
        task = partial(_hold, names=(target, weights), options=Result(options), known=known)
        held = cluster.compute([delayed(task)(it, n) for n, it in enumerate(data.to_delayed())])
        classes, orders = zip(*cluster.gather(cluster.map(_about, held)), strict=True)
        # One partition may show the order of day and month that another needs.
        if not options.dates and any(orders):
            options["dates"] = next(filter(None, orders))
            if len(set(orders)) > 1:
                return hold(known)
        return held, list(classes)

    are_amounts = is_rate or _are_amounts(data, (target, weights), options, cluster)
    estimator = (RuleRegressor if are_amounts else RuleClassifier)(**parameters)
    held, found = hold(None if are_amounts else ())
    if isinstance(estimator, RuleClassifier):
        # Each partition has its own commonest spelling of a class, and they must agree on one.
        spelt = _labels.union(found)
        classes, _ = _labels.encode(spelt, None, len(spelt), options.keep_case)
        if len(classes) < len(spelt):
            held, _ = hold(classes)
        estimator.classes_ = classes
    traffic = Result(rounds=0, questions=0, answers=0)

    def ask(question: bytes, gathers_rows: bool) -> bytes:
        answers = cluster.map(_answer, held, [question] * len(held), pure=False)
        while len(answers) > FAN_IN:
            groups = [answers[at : at + FAN_IN] for at in range(0, len(answers), FAN_IN)]
            answers = [cluster.submit(_merge, group) for group in groups]
        if gathers_rows:
            answers = [cluster.submit(_merge, answers, question)]
        answers = cluster.gather(answers)
        traffic["rounds"] += 1
        traffic["questions"] += len(question)
        traffic["answers"] += max(map(len, answers))
        return _core.merge(answers)

    model, findings = _core.learn_partitions(ask, options)
    estimator.traffic_ = traffic
    return estimator._adopt(model, findings, Table(data._meta).named)


def _merge(answers: list[bytes], question: bytes | None = None) -> bytes:
    return _core.merge(answers, question)


def predict(classifier: RuleClassifier | RuleRegressor, data: Any, **within: float) -> Any:
    """A lazy Series of what `predict` gives, with the partitions and the index of `data`."""
    # Only values show that a column of objects holds strings, and an empty table has none.
    kind = dd.from_pandas(pd.Series(getattr(classifier, "classes_", [0.0])), 1).dtype
    meta = _predict(data._meta, classifier, kind, **within)
    return data.map_partitions(_predict, classifier, kind, meta=meta, **within)


def _predict(
    part: Any, classifier: RuleClassifier | RuleRegressor, kind: Any, **within: float
) -> Any:
    return pd.Series(classifier.predict(part, **within), part.index, kind, "prediction")


def predict_interval(regressor: RuleRegressor, data: Any) -> Any:
    """A lazy DataFrame with the columns `low` and `high`."""
    return data.map_partitions(_ends, regressor, meta=_ends(data._meta, regressor))


def _ends(part: Any, regressor: RuleRegressor) -> Any:
    return pd.DataFrame(regressor.predict_interval(part), part.index, ["low", "high"])


def predict_proba(classifier: RuleClassifier, data: Any) -> Any:
    """A lazy DataFrame of probabilities, with a column named for each class, as a string."""
    return data.map_partitions(_shares, classifier, meta=_shares(data._meta, classifier))


def _shares(part: Any, classifier: RuleClassifier) -> Any:
    names = [text(name) for name in classifier.classes_]
    return pd.DataFrame(classifier.predict_proba(part), part.index, names)


def profile(
    readings: Any,
    *,
    meter: str,
    time: str | Sequence[str] | None = None,
    value: str | None = None,
    temperature: str | None = None,
    holiday: str | None = None,
    time_zone: str | None = None,
    register: bool | str | None = None,
    tolerance: float | None = None,
    min_reliability: float | None = None,
    delta: float = 0.05,
    halt: bool = False,
) -> Profiles:
    """As `weigh.profile`, for a fleet. Dask brings the readings of each meter together."""
    asked = dict(locals(), threads=1)
    del asked["readings"]
    # The first rows show a mistake in the arguments before the shuffle, and settle the columns.
    first = readings.partitions[0].map_partitions(lambda part: part.head(100)).compute()
    if len(first):
        try:
            read = _profiles.learn(first, **asked).told["read"]
        except ValueError:
            # A few days may not tell the day from the month, as all those of one meter do.
            Table(first).find(meter)
            whole = readings[readings[meter] == first[meter].iloc[0]].compute()
            read = _profiles.learn(whole, **asked).told["read"]
        asked |= {"time": read["time_columns"], "value": read["value_column"]}
    task = delayed(partial(_profiles.learn_part, **asked))
    tasks = [task(part) for part in readings.shuffle(on=meter).to_delayed()]
    return _profiles.gather([part for part in delayed(list)(tasks).compute() if part])
