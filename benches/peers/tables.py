"""weigh beside other learners of tables, in one run.

accuracy  five folds of each table, trained on clean labels and on 20% wrong ones
planted   a formula of seven conditions among twenty columns: time, memory, scaling and threads
shapes    many classes, categories or columns, beside a full tree, at a size and ten times that
suspects  how well the wrong labels are ranked, beside cleanlab with gradient boosting

JRip needs Debian's `weka` package, or the path of weka.jar in WEKA_JAR.
"""

import argparse
import tempfile
from pathlib import Path

from table_bench import accuracy, datasets, planted, shapes, suspects
from table_bench.peers import PEERS
from table_bench.program import Weigh
from threadpoolctl import threadpool_limits

PARTS = ["accuracy", "planted", "shapes", "suspects"]
BUILT = Path(__file__).resolve().parents[2] / "target" / "peers" / "tables-data"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("weigh", type=Path, help="the weigh program")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    parser.add_argument(
        "--forms", nargs="+", choices=["auto", "formula", "scorecard", "segen"], default=["auto"]
    )
    parser.add_argument(
        "--folder",
        type=Path,
        help="CSV files that end in the columns class, class_noise20 and fold"
        " (by default, tables are built from packages)",
    )
    parser.add_argument("--tables", nargs="+", metavar="NAME", help="only these tables")
    parser.add_argument(
        "--rows", type=int, default=100_000, help="of the smaller planted table (%(default)s)"
    )
    return parser.parse_args()


def main() -> None:
    options = arguments()
    tables = []
    if {"accuracy", "suspects"} & set(options.parts):
        if options.folder:
            paths = datasets.find(options.folder, options.tables)
        else:
            paths = datasets.build(BUILT, options.tables)
        tables = [datasets.read(path) for path in paths]
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        weigh = Weigh(options.weigh.resolve(), Path(scratch))
        if "accuracy" in options.parts:
            accuracy.compare(weigh, options.forms, options.peers, tables)
        if "planted" in options.parts:
            planted.compare(weigh, options.peers, options.rows)
        if "shapes" in options.parts:
            shapes.compare(weigh)
        if "suspects" in options.parts:
            suspects.compare(weigh, tables)


if __name__ == "__main__":
    main()
