"""Fractions, guesses and the wording of `weigh.sequence`."""

import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import weigh


def test_terms_go_on_as_the_kind_of_number_that_was_given():
    assert weigh.sequence([80, 40, 20, 10, 5], next=1).best.next == [Fraction(5, 2)]
    fractions = [Fraction(n, n + 1) for n in range(1, 9)]
    assert weigh.sequence(fractions, next=1).best.next == [Fraction(9, 10)]
    assert weigh.sequence("0.3 0.6 0.9 1.2 1.5", next=1).best.next == [Decimal("1.8")]
    assert weigh.sequence([0.5**n for n in range(30)], next=1).next == [0.5**30]
    for kind in (np.float64, np.float32):
        tenths = np.arange(1, 13, dtype=kind) * kind(0.1)
        found = weigh.sequence(tenths, next=1).best
        assert (found.next, found.corrections) == ([1.3], [])
    with pytest.raises(TypeError, match="inf"):
        weigh.sequence([1, float("inf")])


def test_a_guess_has_its_chance_and_its_other_forms():
    answer = weigh.sequence([2, 3, 5, 9, 17])
    assert (answer.rule, answer.chance) == (None, None)
    assert 0 < answer.best.chance < 1
    assert (answer.best.closed_form, answer.best.first_values) == ("2^n + 1", [2])
    assert weigh.sequence([1, 1, 2, 5, 14, 42]).known_as == "the Catalan numbers"


def test_an_answer_prints_as_the_program_does():
    answer = weigh.sequence([2, 4, 8, 16, 32], next=2)
    assert str(answer).splitlines()[0] == "Next       64, 128"
    assert "Trust" not in str(answer)
    assert "Trust" in str(weigh.sequence([2, 4, 8, 16, 32], evidence=True))
    assert str(pickle.loads(pickle.dumps(answer))) == str(answer)
