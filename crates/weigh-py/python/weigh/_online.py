"""The half of `RuleClassifier` that learns as the rows come."""

import pickle
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from difflib import get_close_matches
from importlib import import_module
from itertools import islice
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from . import _arrow, _core, _labels
from ._arrow import to_learn_from
from ._labels import Target
from ._using import ModelUse

#: How alike two names must be, from 0 to 1, for one to pass for a misspelling of the other.
LIKENESS = 0.65


def _name(id: Any) -> str | None:
    return None if id is None else _arrow.text(id)


class OnlineLearning(ModelUse):
    """scikit-learn's `partial_fit`, and river's methods for one row."""

    classes_: NDArray[Any]
    class_weight: Any
    costs: Any
    predict: Callable[[Any], NDArray[Any]]
    predict_proba: Callable[[Any], NDArray[np.float64]]
    #: Of a stream, the keys that `learn_one` has seen, and its classes in the order that they came.
    _keys: set[Any]
    _labels: dict[str, Any]
    #: A stream that has had no label, but whose first rows wait for theirs.
    _unlabelled: _core.Stream | None = None
    #: What river asks of a classifier.
    _supervised = _multiclass = True

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Learns from these rows in order, as `weigh stream` does, in bounded memory.

        The rules follow a concept that changes. `classes` fixes the columns of `predict_proba`
        ahead of the rows that bring them.
        """
        table = to_learn_from(X)
        found, target = self._encoded(y, table.rows, () if classes is None else classes)
        known = self._classes_with([found] if classes is None else [found, np.asarray(classes)])
        stream = self._stream or self._start(target[0])
        names = self._columns if self._stream else table.names
        frame = self._frame(table, names, range(len(names))) if self._stream else table.frame()
        after = stream.after((frame, target), self._options().threads)
        if not self._stream:
            self._begin(None, names, table.named)
            self._keys = set(names)
        self._stream, self.classes_ = after, known
        self._labels = _labels.by_name(known, after.classes())
        self._unlabelled = None
        return self

    def learn_one(self, x: Mapping[Any, Any], y: Any, *, id: Any = None) -> None:
        """As `partial_fit`, for one row. Keys may come and go, and an absent one is missing.

        The label is scored against what `predict_one` said of the row, however long ago. The row is
        known by its `id` if it has one, and then counts once; `x` may then be empty.
        """
        x, label, id = self._row(x), _arrow.text(y), _name(id)
        stream = self._stream
        if stream and label in self._labels and x.keys() <= self._keys and self._knows(stream, id):
            is_search_due = stream.take_one(x, label, id)
        else:
            found, _ = self._encoded([y], 1)
            known, label = self._classes_with([found]), _arrow.text(found[0])
            stream = stream or self._start("y")
            is_search_due = stream.take_one(x, label, id)
            before, keys = (self._columns, self._keys) if self._stream else ([], set())
            names = [*before, *map(_arrow.header, x), *stream.columns()]
            self._begin(None, list(dict.fromkeys(names)), named=not self._is_numbered())
            self._stream, self.classes_, self._keys = stream, known, keys | x.keys()
            self._labels, self._unlabelled = _labels.by_name(known, stream.classes()), None
        if is_search_due:
            stream.search(self._options().threads)

    def predict_one(self, x: Mapping[Any, Any], *, id: Any = None) -> Any:
        """The class of one row, or None before anything has been learned.

        A stream remembers what it said until the label comes. Its rules may read the latest label,
        unless that is much older than usual; those of `predict` never do.
        """
        if self.__sklearn_is_fitted__() and not self._stream:
            return self.predict(self._one(self._checked(x))).tolist()[0]
        said = self._ask(x, id)
        return said and next(islice(self._labels.values(), said[0], None))

    def predict_proba_one(self, x: Mapping[Any, Any], *, id: Any = None) -> dict[Any, float]:
        """The probability of each class for one row."""
        if self.__sklearn_is_fitted__() and not self._stream:
            shares = self.predict_proba(self._one(self._checked(x)))[0]
            return dict(zip(self.classes_.tolist(), shares.tolist(), strict=True))
        if not (said := self._ask(x, id)):
            return {}
        known = zip(self._labels.values(), said[1], strict=False)
        return dict.fromkeys(self.classes_.tolist(), 0.0) | dict(known)

    def clone(
        self, new_params: Mapping[str, Any] | None = None, include_attributes: bool = False
    ) -> Self:
        """As in river: a learner with the same parameters, which has learned nothing by default."""
        copy: Any = (deepcopy if include_attributes else clone)(self)
        cloned: Self = copy.set_params(**new_params or {})
        return cloned

    @property
    def _raw_memory_usage(self) -> int:
        """The bytes that river reports. Python cannot see the compiled part, but can pickle it."""
        return len(pickle.dumps(self))

    @property
    def _memory_usage(self) -> str:
        return f"{self._raw_memory_usage / 1024:.2f} KiB"

    def _get_params(self) -> dict[str, Any]:
        return dict(self.get_params())

    def _knows(self, stream: _core.Stream, id: str | None) -> bool:
        """A row with an id brings its columns when it is predicted, and not with its label."""
        return id is None or set(stream.columns()) <= set(self._columns)

    def _ask(self, x: Mapping[Any, Any], id: Any) -> tuple[int, list[float]] | None:
        if self._stream:
            return self._stream.ask(self._checked(x), _name(id))
        self._unlabelled = self._unlabelled or _core.Stream.start("y", self._options())
        return self._unlabelled.ask(dict(x), _name(id))

    def _checked(self, x: Mapping[Any, Any]) -> dict[Any, Any]:
        """The row, after a warning if a column that the rules read seems to be misspelt in it."""
        row = self._row(x)
        if self._stream and row.keys() <= self._keys:
            return row
        given = set(map(_arrow.header, row))
        if strangers := {name.casefold(): name for name in sorted(given - set(self._columns))}:
            for name in (self._stream or self._fitted()).used_columns():
                if name not in given and (
                    close := get_close_matches(name.casefold(), strangers, 1, LIKENESS)
                ):
                    warnings.warn(
                        f"the rules read {name!r}, which this row lacks, so it counts as missing; "
                        f"is {strangers[close[0]]!r} a misspelling of it?",
                        stacklevel=3,
                    )
        return row

    def _start(self, target: str) -> _core.Stream:
        if self.class_weight is not None or self.costs or len(self.keep):
            raise ValueError("class_weight, costs and keep are for fit; a stream takes none")
        if self.__sklearn_is_fitted__():
            warnings.warn("a stream starts afresh: it cannot go on from fit or load", stacklevel=3)
        elif self._unlabelled:
            return self._unlabelled
        return _core.Stream.start(target, self._options())

    def _encoded(self, y: Any, rows: int, expected: Any = ()) -> tuple[Any, Target]:
        """The labels, each spelt as its class first was."""
        known = [*(self.classes_ if self._stream else ()), *expected]
        return _labels.encode(y, None, rows, self.keep_case, known)

    def _classes_with(self, more: list[NDArray[Any]]) -> NDArray[Any]:
        return _labels.union([self.classes_, *more] if self._stream else more)

    def _is_numbered(self) -> bool:
        return self.__sklearn_is_fitted__() and not hasattr(self, "feature_names_in_")

    def _row(self, x: Mapping[Any, Any]) -> dict[Any, Any]:
        """To a model of an array, the key 0 is its first column."""
        if not self._is_numbered():
            return dict(x)
        return {f"x{key}" if isinstance(key, Integral) else key: x[key] for key in dict(x)}

    def _one(self, row: dict[Any, Any]) -> dict[str, list[Any]]:
        given = {_arrow.header(name): value for name, value in row.items()}
        return {name: [given.get(_arrow.header(name))] for name in self._columns}


with suppress(ImportError):
    import_module("river.base").Classifier.register(OnlineLearning)
