"""The next terms and the rule of a sequence."""

import json
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import islice
from operator import index
from typing import Any, SupportsIndex

import numpy as np

from . import _core
from ._arrow import is_null
from ._results import Result

Number = int | Fraction | Decimal | float

#: A float with no more digits than this, such as 2**-30, is taken to be meant exactly.
EXACT_DIGITS = 25


class SequenceRule(Result):
    """What `weigh sequence --json` prints, with the terms as numbers. `print` gives its text."""

    #: A formula, or None if no rule is convincing; `doubt` then says why, and `best` is the guess.
    rule: str | None
    doubt: str | None
    next: list[Number]
    #: The probability that the rule's next ten terms are right.
    chance: float | None
    known_as: str | None
    closed_form: str | None
    generating_function: str | None
    #: The typos: each `position` from 1, what was `typed`, and the rule's `value`.
    corrections: list[dict[str, Number]]
    #: The unknown terms: each `position` and `value`.
    filled: list[dict[str, Number]]
    runners_up: list[Result]
    _text: str

    @property
    def best(self) -> Result | None:
        """The rule, or else the best guess. It is None if nothing fits."""
        return self if self.rule is not None else next(iter(self.runners_up), None)

    def __str__(self) -> str:
        return self._text


def sequence(
    terms: str | Iterable[SupportsIndex | Number | None],
    next: int = 5,
    *,
    delta: float = 0.05,
    evidence: bool = False,
) -> SequenceRule:
    """Finds the rule of `terms` despite typos, and gives the `next` ones.

    `terms` are numbers with None for an unknown one, or a text as people paste it. A term of the
    answer is an `int` if it is whole, a float or a `Decimal` if such were given, and otherwise a
    `Fraction`. `evidence` adds the strict verdict and Laird's bound to the text.
    """
    if index(next) < 0:
        raise ValueError(f"next is {next}; it must be 0 or more")
    listed = [] if isinstance(terms, str) else list(islice(terms, _core.MAX_TERMS + 1))
    given = terms if isinstance(terms, str) else [encoded(term) for term in listed]
    answer, text = _core.sequence(given, {"next": next, "delta": delta, "evidence": evidence})
    has_floats = any(isinstance(term, float | np.floating) for term in listed)
    hook = partial(with_numbers, float if has_floats else Decimal)
    result = SequenceRule(json.loads(answer, object_hook=hook))
    result["runners_up"] = [Result(other) for other in result.runners_up]
    result._text = text
    return result


def encoded(term: Any) -> bytes | str | None:
    if is_null(term):
        return None
    if isinstance(term, float | np.floating):
        term = meant(term)
    if isinstance(term, Decimal):
        return f"{term:f}"
    if isinstance(term, Fraction):
        return str(term)
    whole = index(term)
    return whole.to_bytes(whole.bit_length() // 8 + 1, "little", signed=True)


def meant(term: float | np.floating[Any]) -> Decimal:
    """The decimal that a float stands for: 0.1 + 0.2 is 0.3."""
    kind = np.finfo(type(term))
    if abs(term) >= 2 ** (kind.nmant + 1):
        raise TypeError(f"the float {term} is too large to be exact; give it as an integer")
    exact = Decimal(float(term))
    digits = EXACT_DIGITS if kind.bits >= 64 else kind.precision
    is_meant = term.is_integer() or len(exact.as_tuple().digits) <= digits
    return exact if is_meant else Decimal(f"{term:.{min(kind.precision, 15)}g}")


def with_numbers(decimal: Callable[[str], Number], entries: dict[str, Any]) -> dict[str, Any]:
    def number(text: str) -> Number:
        if "/" in text:
            return Fraction(text)
        # `int` refuses a text of more than 4,300 digits, but not a Decimal.
        return decimal(text) if "." in text else int(Decimal(text))

    for key in entries.keys() & {"value", "typed"}:
        entries[key] = number(entries[key])
    for key in entries.keys() & {"next", "first_values"}:
        entries[key] = [number(term) for term in entries[key]]
    return entries
