"""`weigh learn` with no option on raw public tables, held against the rows that follow.

A task is tested on each third of its rows or groups, or on each of the last two fifths of its time.
A line is printed for each, and then these figures. Shares are in percent.

sound         tasks with none of these faults:
                FAILED       refused, or the target was taken for the wrong kind
                BEHIND       a skill 0.1 or more below that of the better peer
                WORSE        a skill below -0.05, so clearly worse than no rule
                BROKEN       the bound on accuracy or on the mean error did not hold
                USELESS      it was absent, 15 points too low, or twice the error (in time, thrice)
                SHORT_RANGE  `low` and `high` held under 90% of the new rows
skill         the share of a constant's squared error, or of its Brier score, that is removed
gap           the mean skill by which weigh trails the better of the two peers
kept          bounds that held or were absent
slack         the median points by which a bound on accuracy was too low
excess        the median percent by which a bound on the mean error was too high
r2_slack      the mean amount by which a bound on R² was too low, on independent rows
empty_bounds  rules of 50 rows or more whose "at least" is under half their rate
rules_kept    rules whose "at least" held, of those that 30 new rows or more fell under
false_alarms  tests on which `check` said broken, although the rows are independent

To try a change, give a build from before it with `--against`. That one's results are kept, so it
runs once. Tasks whose line differs are then printed twice, and each figure beside the other's.
"""

import argparse
import hashlib
import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from corpus_bench import tasks
from corpus_bench.attempt import Result, attempt
from corpus_bench.figures import figures, line
from table_bench import markdown

BUILT = Path(__file__).resolve().parents[2] / "target" / "peers" / "corpus-data"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("weigh", type=Path, help="the weigh program")
    parser.add_argument(
        "--index", choices=["raw", "related"], default="raw", help="the set of tables"
    )
    parser.add_argument(
        "--only", default="", help="the tasks whose name, structure or kind has this"
    )
    parser.add_argument("--keep", type=Path, help="leave each task's last files and model here")
    parser.add_argument("--against", type=Path, help="another weigh program, to compare with")
    return parser.parse_args()


def frozen(weigh: Path, task: tasks.Task) -> Result:
    """The result of a program that does not change."""
    build = hashlib.sha256(weigh.read_bytes()).hexdigest()[:16]
    kept = BUILT / f"{task.name}.{build}.json"
    if not kept.exists():
        kept.write_text(json.dumps(attempt(weigh, BUILT, None, task)))
    result: Result = json.loads(kept.read_text())
    return result


def both(options: argparse.Namespace, task: tasks.Task) -> list[Result]:
    result = attempt(options.weigh.resolve(), BUILT, options.keep, task)
    return [result, frozen(options.against.resolve(), task)] if options.against else [result]


def main() -> None:
    options = arguments()
    chosen = [
        task
        for task in tasks.read(options.index)
        if options.only in f"{task.name} {task.structure} {task.kind}"
    ]
    results = []
    with ProcessPoolExecutor() as pool:
        for each in pool.map(partial(both, options), chosen):
            results.append(each)
            print(*dict.fromkeys(map(line, each)), sep="\n  was ", flush=True)
    columns = [figures(list(of_program)) for of_program in zip(*results, strict=True)]
    markdown.heading("All tasks", "figure", *["weigh", "the other"][: len(columns)])
    for name in columns[0] if columns else []:
        markdown.row(name, *(f"{column.get(name, float('nan')):.4g}" for column in columns))


if __name__ == "__main__":
    main()
