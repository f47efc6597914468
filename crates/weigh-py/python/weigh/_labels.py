"""Labels as the compiled part takes them, and its classes as the user's own values."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from . import _arrow, _core
from ._arrow import Numbers, Texts, text
from ._results import Result

Target: TypeAlias = tuple[str, Texts | Numbers, Numbers | None]

MIXED = "y holds a mix of strings and other values; make them all one or the other"


def name_of(y: Any) -> str:
    name = getattr(y, "name", None)
    return name if isinstance(name, str) and name else "y"


def as_column(y: Any, rows: int) -> tuple[str, Any, pa.ChunkedArray]:
    """The name of `y`, its one dimension, and that in Arrow."""
    if y is None:
        raise ValueError("learning requires y to be passed, but the target y is None")
    name = name_of(y)
    if not (hasattr(y, "__arrow_c_stream__") and np.ndim(y) == 1):
        y = column_or_1d(_arrow.as_array(y), warn=True)
    column = _arrow.arrow(name, y)
    if len(column) != rows:
        raise ValueError(f"X and y have inconsistent numbers of samples: {rows} and {len(column)}")
    return name, y, column


def amounts(y: Any, sample_weight: Any, rows: int) -> Target:
    """The amounts of `y`, each of which must be a finite number."""
    name, _, column = as_column(y, rows)
    cells = column.to_numpy(zero_copy_only=False)
    if cells.dtype.kind not in "biuf":
        cells = np.array([as_number(row, cell) for row, cell in enumerate(cells.tolist())])
    numbers = np.ascontiguousarray(cells, np.float64)
    for row in np.flatnonzero(~np.isfinite(numbers))[:1]:
        what = "NaN or None" if np.isnan(numbers[row]) else "infinity"
        raise ValueError(f"Input y contains {what} at position {row}; leave out or mend that row")
    return name, numbers, weights(sample_weight, rows)


def outcomes(y: Any, weights: Any, rows: int, duration: str | None) -> Target:
    """The amounts of `y` or, with a duration, its labels, which say whether the event came."""
    return amounts(y, weights, rows) if duration is None else encode(y, weights, rows)[1]


def as_number(row: int, cell: Any) -> float:
    try:
        return np.nan if cell is None else float(cell)
    except (TypeError, ValueError):
        raise ValueError(f"y has {cell!r} at position {row}, which is no amount") from None


def declared_amounts(name: str, options: Result, columns: Sequence[str]) -> bool | None:
    """Whether `options` say that the target holds amounts. Its name is taken out of them."""
    if name not in columns:
        for setting in ("numeric", "categorical"):
            if name in options[setting]:
                options[setting].remove(name)
                return setting == "numeric"
    return None


def are_amounts(table: _arrow.Table, y: Any, options: Result) -> bool:
    """Whether the program would take `y` as amounts."""
    column = as_column(y, table.rows)[2]
    if not (pa.types.is_integer(column.type) or pa.types.is_floating(column.type)):
        return False
    numbers = np.ascontiguousarray(column.to_numpy(zero_copy_only=False), np.float64)
    return _core.are_amounts(table.frame(), numbers, options)


def encode(
    y: Any, sample_weight: Any, rows: int, keep_case: bool = False, known: Iterable[Any] = ()
) -> tuple[NDArray[Any], Target]:
    """The classes in order, and the labels. Those that spell a `known` class are that class."""
    name, y, column = as_column(y, rows)
    is_objects = getattr(getattr(y, "dtype", None), "name", None) == "object"
    if is_objects and not column.null_count and len({isinstance(one, str) for one in y}) > 1:
        raise ValueError(MIXED)
    coded = column.dictionary_encode().combine_chunks()
    if coded.null_count or any(map(_arrow.is_null, coded.dictionary.to_pylist())):
        raise ValueError("Input y contains NaN or None; leave out the rows that have no label")
    # A categorical may list classes that no row has.
    indices = coded.indices.to_numpy()
    counts = np.bincount(indices)
    used = np.flatnonzero(counts)
    found = coded.dictionary.to_numpy(zero_copy_only=False)[used]
    if found.dtype.kind == "f":
        check_classification_targets(found[:2] if np.all(found % 1 == 0) else found)
    if found.dtype.kind == "O" and all(isinstance(label, str) for label in found):
        found = respelt(found, counts[used], list(known), keep_case)
    classes, places = np.unique(found, return_inverse=True)
    codes = np.zeros(len(coded.dictionary), np.uint32)
    codes[used] = places
    if isinstance(y, np.ndarray) and y.dtype.kind == "U":
        classes = classes.astype(np.result_type(y, classes.astype(str)))
    return classes, (name, (spell(classes), codes[indices]), weights(sample_weight, rows))


def respelt(
    labels: NDArray[Any], counts: NDArray[np.intp], known: list[Any], keep_case: bool
) -> NDArray[Any]:
    """Each of the different `labels` as the `known` class that it spells, or else most commonly."""
    rows = dict(zip(labels.tolist(), counts.tolist(), strict=True))
    # A known class counts as more rows than there are, and so keeps its spelling.
    rows |= {str(name): int(counts.sum()) + 1 for name in known if isinstance(name, str)}
    places = _core.spellings(list(rows.items()), keep_case)
    return np.array(list(rows), dtype=object)[places[: len(labels)]]


def weights(sample_weight: Any, rows: int) -> Numbers | None:
    if sample_weight is None:
        return None
    given = np.ascontiguousarray(np.asarray(sample_weight), np.float64)
    if given.shape != (rows,):
        raise ValueError(f"sample_weight has the shape {given.shape}, and X has {rows} rows")
    return given


def keys(groups: Any = None) -> Texts | None:
    """The key of each row. A row that has none is a unit by itself."""
    if groups is None:
        return None
    if np.ndim(groups) != 1:
        raise ValueError("groups must have one key for each row; give a column's name as group=")
    coded = _arrow.arrow("groups", _arrow.as_array(groups)).dictionary_encode().combine_chunks()
    codes = coded.indices.cast(pa.uint32()).fill_null(np.iinfo(np.uint32).max)
    return [str(code) for code in range(len(coded.dictionary))], codes.to_numpy()


def spell(classes: Iterable[Any]) -> list[str]:
    return [text(value) for value in classes]


def union(classes: Iterable[NDArray[Any]]) -> NDArray[Any]:
    """The classes of several parts of the rows, in order."""
    parts = [part for part in classes if len(part)] or [np.array([])]
    if len({part.dtype.kind in "OU" for part in parts}) > 1:
        raise ValueError(MIXED)
    return np.unique(np.concatenate(parts))


def by_name(classes: NDArray[Any], names: list[str]) -> dict[str, Any]:
    return dict(zip(names, classes[places(names, classes)].tolist(), strict=True))


def from_file(names: list[str]) -> NDArray[Any]:
    """The classes of a saved model: whole numbers or booleans, if all are spelt as such."""
    if set(names) == {"False", "True"}:
        return np.array([False, True])
    with suppress(ValueError, OverflowError):
        numbers = np.array([int(name) for name in names], np.int64)
        if spell(numbers) == names:
            return np.sort(numbers)
    return np.array(sorted(names), dtype=object)


def places(names: list[str], classes: NDArray[Any]) -> NDArray[np.intp]:
    """Where each of a model's class `names` is among `classes`."""
    place = {name: index for index, name in enumerate(spell(classes))}
    return np.array([place[name] for name in names], np.intp)
