"""`weigh sequence` beside sympy's `find_linear_recurrence`: see 25 terms, give the next 10.

    sequence.py PATH_TO_WEIGH [SAMPLE.tsv]

SAMPLE.tsv has a header, then a name, 35 terms, and the first 25 with typos; terms are separated by
commas. Without it, linear recurrences are generated, which is the one family that both know.
"""

import json
import random
import resource
import subprocess
import sys
import time
from fractions import Fraction
from itertools import accumulate
from pathlib import Path
from statistics import mean
from typing import Any

import sympy
from table_bench import markdown

SEEN, AHEAD = 25, 10

Terms = list[int]
Answers = tuple[list[Terms | None], float]


def extended(terms: list[Any], weights: list[Any], count: int) -> list[Any]:
    """The weights, and so the new terms, are integers or sympy's rationals."""
    terms = list(terms)
    while len(terms) < count:
        terms.append(sum(w * term for w, term in zip(weights, reversed(terms), strict=False)))
    return terms


def generated() -> list[tuple[Terms, Terms]]:
    rng, cases = random.Random(0), []
    for _ in range(200):
        weights = [*rng.choices(range(-3, 4), k=rng.randrange(5)), rng.choice([-2, -1, 1, 2])]
        terms = extended(rng.choices(range(1, 10), k=len(weights)), weights, SEEN + AHEAD)
        typed = terms[:SEEN]
        for place in rng.sample(range(SEEN), 2):
            typed[place] += rng.choice([-1, 1]) * rng.choice([1, 9, 10, 200])
        cases.append((terms, typed))
    return cases


def sample(path: str) -> list[tuple[Terms, Terms]]:
    rows = (line.split("\t") for line in Path(path).read_text().splitlines()[1:])
    return [(json.loads(f"[{row[1]}]"), json.loads(f"[{row[2]}]")) for row in rows]


def ask(program: str, sequences: list[Terms], ahead: int) -> list[dict[str, Any]]:
    command = [program, "sequence", "--next", str(ahead), "--json", "--threads", "1"]
    output = subprocess.check_output(command, input="\n".join(map(str, sequences)), text=True)
    return [json.loads(line) for line in output.splitlines()]


def by_weigh(program: str, sequences: list[Terms]) -> Answers:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    answers = ask(program, sequences, AHEAD)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    said = [answer["rule"] and list(map(Fraction, answer["next"])) for answer in answers]
    return said, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def by_sympy(sequences: list[Terms]) -> Answers:
    """A rule that goes on with a fraction counts as no answer."""
    start, said = time.process_time(), []
    for terms in sequences:
        weights = sympy.SeqPer(tuple(terms), (0, SEEN - 1)).find_linear_recurrence(SEEN)
        ahead = extended(terms, weights, SEEN + AHEAD)[SEEN:]
        said.append(ahead if weights and all(term.is_integer for term in ahead) else None)
    return said, time.process_time() - start


def trust(program: str, cases: list[tuple[Terms, Terms]]) -> None:
    """How often the stated reliability holds, as far as its horizon or as the terms are known."""
    columns = ("terms", "seen", "rules given", f"next {AHEAD} right", "mean reliability", "held")
    markdown.heading("The stated reliability", *columns)
    for kind, column in (("clean", 0), ("typos", 1)):
        for seen in range(5, SEEN + 1):
            answers = ask(program, [case[column][:seen] for case in cases], SEEN)
            outcomes = []
            for answer, (terms, _) in zip(answers, cases, strict=True):
                if answer["rule"] is not None:
                    truth, stated = terms[seen:][: answer["horizon"]], answer["reliability"]
                    hits = [a == str(b) for a, b in zip(answer["next"], truth, strict=False)]
                    right = sum(hits[:AHEAD]) == AHEAD
                    outcomes.append((right, stated, sum(hits) >= stated * len(truth)))
            if outcomes:
                means = (f"{mean(values):.1%}" for values in zip(*outcomes, strict=True))
                markdown.row(kind, str(seen), str(len(outcomes)), *means)


def best(answer: dict[str, Any]) -> dict[str, Any] | None:
    return answer if answer["rule"] else next(iter(answer["runners_up"]), None)


def calibration(program: str, cases: list[Terms]) -> None:
    """The stated chance beside the share that is right. It was fitted on every other case."""
    markdown.heading("The stated chance", "sample", "seen", "chance", "guesses", "stated", "right")
    for seen in (6, 9, 14, SEEN):
        answers = ask(program, [terms[:seen] for terms in cases], AHEAD)
        guesses = [
            (place, guess["chance"], guess["next"] == list(map(str, terms[seen:][:AHEAD])))
            for place, (guess, terms) in enumerate(zip(map(best, answers), cases, strict=True))
            if guess
        ]
        for part, among in (("all", guesses), ("not fitted", [g for g in guesses if g[0] % 2])):
            for side, is_above in (("above half", True), ("below half", False)):
                if group := [g[1:] for g in among if (g[1] > 0.5) == is_above]:
                    means = (f"{mean(values):.1%}" for values in zip(*group, strict=True))
                    markdown.row(part, str(seen), side, str(len(group)), *means)


def false_alarms(program: str) -> None:
    """Draws from ranges of 2 to a million values, and their running totals."""
    rng, sequences = random.Random(0), []
    for _ in range(2000):
        values = rng.choice([2, 3, 10, 100, 1000, 10**6])
        draws = rng.choices(range(values), k=rng.randint(5, SEEN))
        sequences += [draws, list(accumulate(draws))]
    answers = ask(program, sequences, AHEAD)
    likely = sum(guess["chance"] > 0.5 for guess in map(best, answers) if guess)
    markdown.heading("Random sequences", "sequences", "chance above half", "given a rule")
    markdown.row(str(len(answers)), str(likely), str(sum(bool(a["rule"]) for a in answers)))


def main(program: str, path: str | None = None) -> None:
    cases = sample(path) if path else generated()
    markdown.heading(f"{len(cases)} sequences", "terms", "by", "solved", "wrong", "CPU seconds")
    clean, typed = [terms[:SEEN] for terms, _ in cases], [typed for _, typed in cases]
    for kind, seen in (("clean", clean), ("two typos", typed)):
        results = {"weigh": by_weigh(program, seen), "sympy": by_sympy(seen)}
        for name, (answers, seconds) in results.items():
            pairs = zip(answers, cases, strict=True)
            right = [said == terms[SEEN:] for said, (terms, _) in pairs if said is not None]
            shares = (f"{right.count(outcome) / len(cases):.1%}" for outcome in (True, False))
            markdown.row(kind, name, *shares, f"{seconds:.2f}")
    false_alarms(program)
    if path:
        calibration(program, [terms for terms, _ in cases])
        trust(program, cases)


if __name__ == "__main__":
    main(*sys.argv[1:])
