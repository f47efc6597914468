"""The half of `RuleClassifier` that learns as the rows come."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from . import _arrow, _core, _labels
from ._arrow import Frame, Table, to_learn_from
from ._results import Result


class OnlineLearning(ABC):
    """scikit-learn's `partial_fit`, and river's methods for one row."""

    classes_: NDArray[Any]
    class_weight: Any
    keep: Sequence[str]
    _stream: _core.Stream | None = None
    _columns: list[str]
    #: Of a stream, the keys that `learn_one` has seen, and its classes in the order that they came.
    _keys: set[Any]
    _labels: dict[str, Any]

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Learns from these rows in order, as `weigh stream` does, in bounded memory.

        The rules follow a concept that changes. `classes` fixes the columns of `predict_proba`
        ahead of the rows that bring them.
        """
        table = to_learn_from(X)
        found, target = _labels.encode(y, None, table.rows)
        known = self._classes_with([found] if classes is None else [found, np.asarray(classes)])
        stream = self._stream or self._start(target[0])
        names = self._columns if self._stream else table.names
        frame = self._frame(table, names, range(len(names))) if self._stream else table.frame()
        _arrow.warn_of_stray_words(table, frame)
        after = stream.after(frame, target, self._options().threads)
        if not self._stream:
            self._begin(None, names, table.named)
            self._keys = set(names)
        self._stream, self.classes_ = after, known
        self._labels = _labels.by_name(known, after.classes())
        return self

    def learn_one(self, x: Mapping[Any, Any], y: Any) -> None:
        """As `partial_fit`, for one row. Keys may come and go, and an absent one is missing."""
        x, label = self._row(x), _arrow.text(y)
        if self._stream and label in self._labels and x.keys() <= self._keys:
            return self._stream.learn_one(x, label)
        known = self._classes_with([_labels.encode([y], None, 1)[0]])
        stream = self._stream or self._start("y")
        stream.learn_one(x, label)
        names = dict.fromkeys([*(self._columns if self._stream else []), *map(str, x)])
        keys = self._keys if self._stream else set()
        self._begin(None, list(names), named=not self._is_numbered())
        self._stream, self.classes_, self._keys = stream, known, keys | x.keys()
        self._labels = _labels.by_name(known, stream.classes())

    def predict_one(self, x: Mapping[Any, Any]) -> Any:
        """The class of one row, or None before anything has been learned."""
        if self._stream:
            return list(self._labels.values())[self._stream.predict_one(self._row(x))[0]]
        return self.predict(self._one(x)).tolist()[0] if self.__sklearn_is_fitted__() else None

    def predict_proba_one(self, x: Mapping[Any, Any]) -> dict[Any, float]:
        """The probability of each class for one row."""
        if not self.__sklearn_is_fitted__():
            return {}
        classes = self.classes_.tolist()
        if self._stream:
            shares = self._stream.predict_one(self._row(x))[1]
            return dict.fromkeys(classes, 0.0) | dict(
                zip(self._labels.values(), shares, strict=False)
            )
        return dict(zip(classes, self.predict_proba(self._one(x))[0].tolist(), strict=True))

    def _start(self, target: str) -> _core.Stream:
        if self.class_weight is not None or len(self.keep):
            raise ValueError("class_weight and keep are for fit; a stream takes neither")
        if self.__sklearn_is_fitted__():
            warnings.warn("a stream starts afresh: it cannot go on from fit or load", stacklevel=3)
        return _core.Stream.start(target, self._options())

    def _classes_with(self, more: list[NDArray[Any]]) -> NDArray[Any]:
        return _labels.union([self.classes_, *more] if self._stream else more)

    def _is_numbered(self) -> bool:
        return self.__sklearn_is_fitted__() and not hasattr(self, "feature_names_in_")

    def _row(self, x: Mapping[Any, Any]) -> dict[Any, Any]:
        """To a model of an array, the key 0 is its first column."""
        if not self._is_numbered():
            return dict(x)
        return {f"x{key}" if isinstance(key, Integral) else key: x[key] for key in dict(x)}

    def _one(self, x: Mapping[Any, Any]) -> dict[str, list[Any]]:
        given = {str(name): value for name, value in self._row(x).items()}
        return {name: [given.get(name)] for name in self._columns}

    @abstractmethod
    def predict(self, X: Any) -> NDArray[Any]: ...

    @abstractmethod
    def predict_proba(self, X: Any) -> NDArray[np.float64]: ...

    @abstractmethod
    def __sklearn_is_fitted__(self) -> bool: ...

    @abstractmethod
    def _options(self) -> Result: ...

    @abstractmethod
    def _begin(self, model: _core.Model | None, columns: list[str], named: bool) -> None: ...

    @abstractmethod
    def _frame(self, table: Table, names: list[str], wanted: Sequence[int]) -> Frame: ...
