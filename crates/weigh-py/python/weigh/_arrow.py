"""Users' tables as Arrow columns. What their cells mean is for the compiled part to say."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Numbers: TypeAlias = NDArray[np.float64]
Texts: TypeAlias = tuple[list[str], NDArray[np.uint32]]
#: The number of rows, which a table without columns would lose, and the columns.
Frame: TypeAlias = tuple[int, pa.Table]


class Table:
    """The columns of a pandas, Polars or Arrow table, a dictionary, or a two-dimensional array."""

    def __init__(self, data: Any) -> None:
        names: list[Any] = []
        if hasattr(data, "tocsr"):
            raise TypeError("sparse input is not supported; convert it with .toarray()")
        if hasattr(data, "__dask_graph__"):
            raise TypeError("this is a Dask collection; use the functions of weigh.dask")
        if isinstance(data, Mapping):
            names, self.columns = list(data), list(data.values())
            self.rows = len(self.columns[0]) if data else 0
        elif hasattr(data, "iloc") and data.ndim == 2:
            names, self.columns = list(data.columns), [column for _, column in data.items()]
            self.rows = len(data)
        elif hasattr(data, "__arrow_c_stream__") and len(getattr(data, "shape", (0, 0))) == 2:
            table = pa.table(data)
            names, self.columns, self.rows = table.column_names, table.columns, table.num_rows
        else:
            array = as_array(data)
            if array.ndim == 0:
                raise TypeError(
                    f"expected a table or an array in memory, not {type(data).__name__}"
                )
            if array.ndim != 2:
                raise ValueError(
                    f"Expected a 2D array, got shape {array.shape}. Reshape your data with "
                    ".reshape(-1, 1) for one column, or .reshape(1, -1) for one row."
                )
            self.columns, self.rows = list(array.T), len(array)
        self._keys = [header(name) for name in names]
        self._padded = {header(name): str(name) for name in names if header(name) != str(name)}
        #: Columns that are only numbered in order, as an array's are, have no names.
        self.named = any(isinstance(name, str) or name != place for place, name in enumerate(names))
        self.names = self._keys if self.named else numbered(len(self.columns))

    def find(self, name: str) -> Any:
        """The column of that name."""
        name = header(name)
        if self.names.count(name) != 1:
            problem = "two columns are" if name in self.names else "no column is"
            raise ValueError(f"{problem} named {name!r}; there are {self.names[:12]}")
        return self.columns[self.names.index(name)]

    def arranged(self, names: Sequence[str], named: bool) -> Callable[[int], Any] | None:
        """What finds the column for each of a model's `names`, unless they go by position.

        `named` says whether the model's own table had names. Where only one of the two has, the
        same numbers in another order still name the columns.
        """
        if self.named and named:
            return lambda index: self.find(names[index])
        keys = names if named else [str(index) for index in range(len(names))]
        if self._keys and sorted(keys) == sorted(self._keys):
            columns = dict(zip(self._keys, self.columns, strict=True))
            return lambda index: columns[keys[index]]
        return None

    def frame(self, columns: Iterable[tuple[str, Any]] | None = None) -> Frame:
        """These named `columns`, or all."""
        arrays: dict[str, pa.ChunkedArray] = {}
        every = zip(self.names, self.columns, strict=True)
        for name, column in every if columns is None else columns:
            if name in arrays:
                raise ValueError(f"two columns are called {name!r}; rename one")
            array = arrays[name] = arrow(name, column)
            if pa.types.is_nested(array.type) and not is_list_of_texts(array.type):
                raise TypeError(
                    f"column {name!r} holds {array.type}; a cell must be a string or a number, "
                    "or a list of strings"
                )
            if len(array) != self.rows:
                raise ValueError(f'column "{name}" does not have one cell for each row')
        # An exported query names a column as a database would keep it.
        names = [self._padded.get(name, name) for name in arrays]
        return self.rows, pa.table(list(arrays.values()), names=names)


def is_list_of_texts(kind: pa.DataType) -> bool:
    if not (pa.types.is_list(kind) or pa.types.is_large_list(kind)):
        return False
    item = kind.value_type
    item = item.value_type if pa.types.is_dictionary(item) else item
    return item in (pa.string(), pa.large_string(), pa.string_view(), pa.null())


def header(name: Any) -> str:
    """The name of a column, without the padding that a file's header would lose too."""
    return str(name).strip()


def listed(names: Any) -> list[str]:
    """One name, several or none, as a list."""
    return [] if names is None else [names] if isinstance(names, str) else list(map(str, names))


def numbered(count: int) -> list[str]:
    return [f"x{column}" for column in range(count)]


def as_array(data: Any) -> NDArray[Any]:
    """NumPy would make texts of all the numbers in a list that holds one text."""
    if isinstance(data, list | tuple):
        return np.array(data, dtype=object)
    array: NDArray[Any] = data if np.ma.isMaskedArray(data) else np.asarray(data)
    return array


def arrow(name: str, column: Any) -> pa.ChunkedArray:
    """A column in Arrow. None, NaN, NA and NaT are nulls."""
    if hasattr(column, "__arrow_c_stream__") and not hasattr(column, "iloc"):
        return pa.chunked_array(column)
    if getattr(getattr(column, "dtype", None), "kind", None) == "c":
        raise ValueError(f"Complex data not supported, as in column {name!r}")
    if hasattr(getattr(column, "dtype", None), "fill_value"):
        column = column.sparse.to_dense()
    try:
        array = pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        array = one_by_one(column)
    # Arrow stores the intervals of `pandas.cut`, and periods, without their spelling.
    values = getattr(array.type, "value_type", array.type)
    is_spelt = isinstance(values, pa.ExtensionType) or (
        pa.types.is_dictionary(array.type) and pa.types.is_struct(values)
    )
    array = one_by_one(column) if is_spelt or has_several_zones(column, array) else array
    return array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])


def has_several_zones(column: Any, array: pa.Array) -> bool:
    """Arrow gives all datetime objects the zone of the first, which moves their wall clocks."""
    are_objects = getattr(getattr(column, "dtype", None), "kind", "O") == "O"
    if not (are_objects and pa.types.is_timestamp(array.type)):
        return False
    return len({repr(getattr(cell, "tzinfo", None)) for cell in column if not is_null(cell)}) > 1


def one_by_one(column: Iterable[Any]) -> pa.Array:
    """Objects that Arrow has no one type for: numbers if all are, and else their texts."""
    values = [None if is_null(value) else value for value in column]
    is_numeric = all(isinstance(value, Real | Decimal | None) for value in values)
    convert = float if is_numeric else text
    return pa.array([None if value is None else convert(value) for value in values])


def is_null(value: Any) -> bool:
    return value is None or type(value).__name__ in ("NAType", "NaTType") or value != value


def text(value: Any) -> str:
    """A label or a category as a file spells it. pandas makes 1.0 of 1 beside a missing value."""
    whole = isinstance(value, float | np.floating) and value.is_integer()
    return str(int(value) if whole else value)


def to_learn_from(X: Any) -> Table:
    table = Table(X)
    shape = (table.rows, len(table.columns))
    for count, what in zip(shape, ("sample", "feature"), strict=True):
        if not count:
            raise ValueError(f"X has 0 {what}(s) (shape={shape}) while a minimum of 1 is required.")
    return table
