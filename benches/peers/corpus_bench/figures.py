"""The faults of each task, and the figures of all."""

from collections.abc import Iterable
from math import nan
from statistics import mean, median

from .attempt import Result

STRUCTURES = ("independent", "group", "time")


def share(flags: Iterable[bool | None]) -> float:
    known = [flag for flag in flags if flag is not None]
    return 100 * mean(known) if known else nan


def middle(values: Iterable[float]) -> float:
    return median(list(values) or [nan])


def faults(result: Result) -> list[str]:
    """Why a user would be let down on this task."""
    if result["failed"]:
        return ["failed"]
    amounts, too_high = result["kind"] == "amount", 3 if result["structure"] == "time" else 2
    found = {
        "behind": result["skill"] <= result["peer"] - 0.1,
        "worse": result["skill"] < -0.05,
        "broken": any(
            real > bound if amounts else real < bound for real, bound in result["claims"]
        ),
        "useless": any(
            bound > too_high * real if amounts else bound < real - 0.15
            for real, bound in result["claims"]
        ),
        "short_range": amounts and mean(test["covered"] for test in result["tests"]) < 0.9,
    }
    return [name for name, holds in found.items() if holds]


def figures(results: list[Result]) -> dict[str, float]:
    done = [result for result in results if not result["failed"]]
    rules = [rule for result in done for test in result["tests"] for rule in test["rules"]]
    plain = [
        test for result in done if result["structure"] == "independent" for test in result["tests"]
    ]
    found = {
        "sound": share(not faults(result) for result in results),
        "median_size": middle(result["size"] for result in done),
        "largest_size": max((result["size"] for result in done), default=nan),
        "empty_bounds": share(empty for empty, _ in rules),
        "rules_kept": share(held for _, held in rules),
        "false_alarms": share(test["verdict"] == "broken" for test in plain),
        "r2_slack": mean([test["r2_slack"] for test in plain if "r2_slack" in test] or [nan]),
        "cpu_s": mean([test["cpu"] for result in done for test in result["tests"]] or [nan]),
    }
    for structure in STRUCTURES:
        some = [result for result in done if result["structure"] == structure]
        rights, errors = (
            [c for r in some if r["kind"] == kind for c in r["claims"]]
            for kind in ("class", "amount")
        )
        each = {
            "sound": share(
                not faults(result) for result in results if result["structure"] == structure
            ),
            "skill": mean([result["skill"] for result in some] or [nan]),
            "gap": mean([result["peer"] - result["skill"] for result in some] or [nan]),
            "kept": share(
                [
                    *(real >= bound for real, bound in rights),
                    *(real <= bound for real, bound in errors),
                ]
            ),
            "slack": middle(100 * (real - bound) for real, bound in rights),
            "excess": middle(100 * (bound / real - 1) for real, bound in errors if real),
        }
        found |= {f"{structure}_{key}": value for key, value in each.items() if some}
    return found


def line(result: Result) -> str:
    start = f"{result['name']} {result['structure']} {result['kind']}:"
    if result["failed"]:
        return f"{start} FAILED {result['failed']}"
    tests = result["tests"]
    claims = ", ".join(f"{real:.3g} for {bound:.3g}" for real, bound in result["claims"])
    words = [
        start,
        f"skill {result['skill']:.2f} peer {result['peer']:.2f}",
        f"size {result['size']:.0f} got {claims}",
    ]
    if result["kind"] == "amount":
        words.append(f"covered {mean(test['covered'] for test in tests):.2f}")
    words += ["units", "/".join(sorted({test["units"] for test in tests}))]
    return " ".join([*words, *map(str.upper, faults(result))])
