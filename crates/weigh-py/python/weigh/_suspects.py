"""Rows whose labels or amounts are probably wrong."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _labels, _notes
from ._arrow import to_learn_from
from ._classifier import RuleClassifier
from ._results import Suspects


def suspects(
    X: Any, y: Any, sample_weight: Any = None, *, all: bool = False, **parameters: Any
) -> Suspects:
    """The rows whose labels are probably wrong, worst first; with `all`, every row, ranked.

    The other `parameters` are those of `RuleClassifier`. Numbers in `y` are classes or amounts as
    the program takes them, unless `numeric` or `categorical` has its name, which by default is `y`.
    """
    options, table = RuleClassifier(**parameters)._options(), to_learn_from(X)
    are_amounts = _labels.declared_amounts(_labels.name_of(y), options, table.names)
    if are_amounts is None:
        are_amounts = _labels.are_amounts(table, y, options)
    if are_amounts:
        target = _labels.amounts(y, sample_weight, table.rows)
    else:
        classes, target = _labels.encode(y, sample_weight, table.rows, options.keep_case)
    model, text = _core.suspects((table.frame(), target, None), options, all)
    judged, rules = json.loads(text), model.rules()
    found = [row | row.get("amount", {}) for row in judged["rows"]]
    if judged["too_weak_for"]:
        _notes.warn(f"the rules are too weak to doubt a label of {judged['too_weak_for']}")

    def column(key: str, dtype: type) -> NDArray[Any]:
        return np.array([suspect[key] for suspect in found], dtype)

    if are_amounts:
        labels = {key: column(key, np.float64) for key in ("label", "likely", "factor")}
    else:
        classes = classes[_labels.places(model.classes(), classes)]
        labels = {key: classes[column(key, np.intp)] for key in ("label", "likely")}
    return Suspects(
        position=column("row", np.intp),
        **labels,
        probability=column("probability", np.float64),
        doubted=column("doubted", np.bool_),
        rules=[[rules[index] for index in suspect["rules"]] for suspect in found],
    )
