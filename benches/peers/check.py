"""`weigh check` beside `weigh predict`, on a table and on one with ten times its rows.

    check.py PATH_TO_WEIGH [ROWS]

Each figure is of the whole process on one thread, and is the fastest of three runs.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from table_bench.program import REPEATS, Run, run


def write(path: Path, rows: int) -> Path:
    """Ten numeric and five text columns, of which six decide the class, with 10% wrong labels."""
    random = np.random.default_rng(rows)
    x = pd.DataFrame({f"n{i}": random.random(rows).round(4) for i in range(10)})
    x = x.assign(**{f"c{i}": random.choice(list("abcd"), rows) for i in range(5)})
    holds = (
        (x.n0 > 0.5) & (x.c0 == "a") | (x.n1 < 0.4) & (x.n2 > 0.3) | (x.c1 == "b") & (x.n3 > 0.5)
    )
    x.assign(label=np.where(holds ^ (random.random(rows) < 0.1), "yes", "no")).to_csv(
        path, index=False
    )
    return path


def fastest(*command: object) -> Run:
    return min(
        (run(*command, "--threads", 1) for _ in range(REPEATS)), key=lambda done: done.cpu_seconds
    )


def main(program: str, rows: str = "200000") -> None:
    weigh = Path(program).resolve()
    print(
        "| form | rows | check: rows a CPU second | as a share of predict's | peak MB | predict's |"
    )
    print("| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        model, old = Path(folder, "model.json"), write(Path(folder, "old.csv"), 5000)
        for size in (int(rows), 10 * int(rows)):
            new = write(Path(folder, "new.csv"), size)
            for form in ("formula", "scorecard"):
                run(weigh, "learn", old, "--target", "label", "--form", form, "--out", model)
                check, predict = (fastest(weigh, job, model, new) for job in ("check", "predict"))
                print(f"| {form} | {size:,} | {size / check.cpu_seconds:,.0f}", end=" ")
                print(f"| {predict.cpu_seconds / check.cpu_seconds:.2f}", end=" ")
                print(f"| {check.megabytes:.0f} | {predict.megabytes:.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
