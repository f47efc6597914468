"""Daily load profiles."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple, Self

import numpy as np

from . import _arrow, _core, _notes
from ._arrow import Numbers, Table
from ._results import Result


class Meter(Result):
    """What `weigh profile --json` prints of a meter. One from a file has only its curves."""

    #: Each has its `days`, the knots of its `curve`, its `daily_total` and any `weather` terms.
    day_types: list[dict[str, Any]]
    knots: int
    #: The share of recent readings that were within the tolerance, predicted before they were seen.
    hit_rate: float | None
    #: The share of hits that the next two weeks reach, with confidence 1 - delta.
    reliability: float
    unusual_days: list[dict[str, Any]]
    changes: list[dict[str, Any]]


class Forecast(NamedTuple):
    """Loads, and the band within which a reading is a hit."""

    prediction: Numbers
    low: Numbers
    high: Numbers


class Profiles(Mapping[str, Meter]):
    """The profile of each meter, by its name as a string. A lone meter is `only`."""

    #: What the program would print of the run. Without it, the curves are printed.
    _text: str | None = None

    def __init__(self, core: _core.Profiles, outcomes: Iterable[dict[str, Any]]) -> None:
        self._core = core
        self._meters: dict[str, Meter] = {}
        #: Why a meter has no profile.
        self.errors: dict[str, str] = {}
        for outcome in sorted(outcomes, key=lambda outcome: outcome.get("meter", "")):
            if "error" in outcome:
                self.errors[outcome.get("meter", "")] = outcome["error"]
            else:
                self._meters[outcome.get("meter", "")] = Meter(outcome)

    def __getitem__(self, meter: Any) -> Meter:
        return self._meters[_arrow.text(meter)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._meters)

    def __len__(self) -> int:
        return len(self._meters)

    def __repr__(self) -> str:
        return f"<weigh.Profiles of {len(self):,} meter{'s' * (len(self) != 1)}>"

    def __str__(self) -> str:
        return self._text or str(self._core)

    @property
    def only(self) -> Meter:
        """The meter, if there is just one."""
        if len(self) != 1:
            raise ValueError(f"there are {len(self)} meters; choose one by its name")
        return next(iter(self.values()))

    def predict(
        self, times: Any, meter: Any = None, *, temperature: Any = None, holiday: Any = None
    ) -> Forecast:
        """The load at each time. Each other argument is one value, or one for each time.

        It is NaN where the time is missing or the meter is unknown. Where the profile needs a
        temperature and has none, the usual one is assumed, with a warning.
        """
        table = {"time": [times] if np.ndim(times) == 0 else times}
        rows = len(table["time"])
        for name, given in (("meter", meter), ("temperature", temperature), ("holiday", holiday)):
            if given is not None:
                table[name] = [given] * rows if np.ndim(given) == 0 else given
                if len(table[name]) != rows:
                    raise ValueError(f"there are {rows} times but {len(table[name])} of {name}")
        # A row with no cell at all would be skipped, as a blank line of a file is.
        frame = Table(table | {"filler": np.ones(rows, dtype=bool)}).frame()
        loads = self._core.predict(frame, {name: name for name in table} | {"time": ["time"]})
        return Forecast(*np.frombuffer(loads).reshape(-1, 3).T)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the file that `weigh predict` and `weigh show` take."""
        self._core.save(path)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Opens a file from `save` or from `weigh profile --out`."""
        core = _core.Profiles.load(path)
        curves = json.loads(core.curves())
        return cls(core, ({"meter": name, **curves[name]} for name in curves))


def profile(
    readings: Any,
    *,
    time: str | Sequence[str] | None = None,
    value: str | None = None,
    meter: str | None = None,
    temperature: str | None = None,
    holiday: str | None = None,
    time_zone: str | None = None,
    register: bool | str | None = None,
    tolerance: float | None = None,
    min_reliability: float | None = None,
    delta: float = 0.05,
    halt: bool = False,
    state: str | PathLike[str] | None = None,
    all: bool = False,
    threads: int | None = None,
) -> Profiles:
    """Learns a daily load curve for each type of day, for one meter or for each in column `meter`.

    `readings` is a table, or a pandas Series with an index of times, in any order. It is read as
    `weigh profile` reads a file, and the arguments are that command's options. Times with a zone
    are read on that zone's clock. A reading within `tolerance` of the curve, 0.1 by default, is a
    hit, and a share of `min_reliability` hits, 0.75 by default, makes a profile reliable.

    With a `state`, the meters go on from that file and are saved to it. The result has those with
    readings, or `all`.
    """
    if threads is not None and not 1 <= threads <= 1024:
        raise ValueError(f"threads is {threads}; it must be None, or from 1 to 1024")
    return gather([learn(**locals())])


class Learned(NamedTuple):
    """The profiles from one table, and what there is to tell of them."""

    core: _core.Profiles
    told: dict[str, Any]


def learn(readings: Any, **asked: Any) -> Learned:
    """The profiles of one table, given the arguments of `profile`."""
    if hasattr(readings, "iloc"):
        readings = with_index(readings).rename(columns=str)
    asked["time"] = _arrow.listed(asked["time"])
    asked["register"] = {"yes": True, "no": False}.get(str(asked["register"]), asked["register"])
    core, told = _core.profile(Table(readings).frame(), asked)
    return Learned(core, json.loads(told))


def learn_part(part: Any, **asked: Any) -> Learned | None:
    """`learn` on one partition of a fleet, which may have got no meter."""
    return learn(part, **asked) if len(part) else None


def with_index(readings: Any) -> Any:
    """A pandas Series or DataFrame, with an index that says something as columns."""
    index = readings.index
    says_nothing = not any(index.names) and index.dtype.kind != "M"
    if readings.ndim == 1:
        readings = readings.to_frame()
    return readings.reset_index(drop=says_nothing or any(n in readings for n in index.names))


def gather(parts: list[Learned]) -> Profiles:
    """The meters of all parts of a fleet. It fails only if each part has failed."""
    failures = [part.told["failure"] for part in parts]
    if None not in failures:
        raise ValueError(next(iter(failures), "there are no readings"))
    for note in dict.fromkeys(note for part in parts for note in part.told["notes"]):
        _notes.warn(note)
    outcomes = (outcome for part in parts for outcome in part.told["outcomes"])
    profiles = Profiles(parts[0].core.union([part.core for part in parts[1:]]), outcomes)
    profiles._text = parts[0].told["text"] if len(parts) == 1 else None
    return profiles
