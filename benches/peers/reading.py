"""The time that a CSV or Parquet file takes to become typed columns, here and in the peers.

cargo xtask bench reading --only peers [-- --rows N]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

os.environ["POLARS_MAX_THREADS"] = "1"

import pandas as pd
import polars as pl
from pyarrow import csv, parquet

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "crates/weigh-py/tests"))
import planted  # noqa: E402

RUNS = 7


def best(read: Callable[[], object]) -> tuple[float, float]:
    """The least seconds of CPU, children included, and the least on the wall."""

    def once() -> tuple[float, float]:
        cpu, wall = sum(os.times()[:4]), time.perf_counter()
        read()
        return sum(os.times()[:4]) - cpu, time.perf_counter() - wall

    cpus, walls = zip(*(once() for _ in range(RUNS)), strict=True)
    return min(cpus), min(walls)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="not used: the example `inspect` reads and does no more")
    parser.add_argument("--inspect", type=Path, help="that example, instead of building it")
    parser.add_argument("--rows", type=int, default=1_000_000)
    args = parser.parse_args()
    if not args.inspect:
        build = "cargo build --release -p weigh-io -F parquet --example inspect --target-dir target"
        subprocess.run(build.split(), cwd=ROOT, check=True)
        args.inspect = ROOT / "target/release/examples/inspect"

    with tempfile.TemporaryDirectory() as folder:
        text, typed = Path(folder) / "planted.csv", Path(folder) / "planted.parquet"
        table = planted.table(args.rows)
        table.to_csv(text, index=False)
        table.to_parquet(typed, index=False)

        def weigh(path: Path, threads: int = 1) -> None:
            variables = os.environ | {"RAYON_NUM_THREADS": str(threads)}
            subprocess.run([args.inspect, path], env=variables, check=True, capture_output=True)

        readers: dict[Path, dict[str, Callable[[], object]]] = {
            text: {
                "weigh-io": lambda: weigh(text),
                "weigh-io, two threads": lambda: weigh(text, 2),
                "Polars": lambda: pl.read_csv(text),
                "pyarrow": lambda: csv.read_csv(text, csv.ReadOptions(use_threads=False)),
                "pandas": lambda: pd.read_csv(text),
            },
            typed: {
                "weigh-io": lambda: weigh(typed),
                "weigh-io, two threads": lambda: weigh(typed, 2),
                "Polars": lambda: pl.read_parquet(typed),
                "pyarrow": lambda: parquet.read_table(typed, use_threads=False),
                "pandas": lambda: pd.read_parquet(typed, use_threads=False),
            },
        }
        print(f"{args.rows:,} rows\n")
        print("| file | reader | CPU seconds | wall seconds |\n| --- | --- | --- | --- |")
        for path, ways in readers.items():
            file = f"{path.suffix[1:]}, {path.stat().st_size / 1e6:.0f} MB"
            for name, read in ways.items():
                cpu, wall = best(read)
                print(f"| {file} | {name} | {cpu:.2f} | {wall:.2f} |")


if __name__ == "__main__":
    main()
