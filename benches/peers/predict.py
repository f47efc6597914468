"""Python's `predict` beside scikit-learn's tree with as many conditions, as CPU time on one thread.

cargo xtask bench predict [-- --rows N]
"""

import argparse
import time
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier
from weigh import RuleClassifier

COLUMNS = 20
KNOWN_ROWS = 5_000


def seconds(model: Any, rows: Any) -> float:
    """The least of three runs."""

    def once() -> float:
        start = time.process_time()
        model.predict(rows)
        return time.process_time() - start

    return min(once() for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="not used: the Python package predicts")
    parser.add_argument("--rows", type=int, default=1_000_000)
    rng = np.random.default_rng(0)
    x = rng.normal(size=(parser.parse_args().rows, COLUMNS))
    known = x[:KNOWN_ROWS]
    above, noise = known > 0.3, rng.logistic(size=len(known))
    planted = above[:, 0] & above[:, 1] | above[:, 2] & ~above[:, 3] & (known[:, 4] < 1)
    concepts = {
        "formula": np.where(planted, 3, -3) + noise > 0,
        "scorecard": known[:, :8] @ np.linspace(2, 0.5, 8) + noise > 0,
    }
    print("| form | conditions | rows as | weigh, s | tree, s | ratio |")
    print("| --- | --- | --- | --- | --- | --- |")
    for form, y in concepts.items():
        ours = RuleClassifier(threads=1).set_params(form=form).fit(known, y)
        tree = DecisionTreeClassifier(max_leaf_nodes=ours.conditions_ + 1, random_state=0)
        tree.fit(known, y)
        for name, rows in (("array", x), ("data frame", pd.DataFrame(x, copy=True))):
            own, theirs = seconds(ours, rows), seconds(tree, rows)
            figures = f"{own:.3f} | {theirs:.3f} | {own / theirs:.2f}"
            print(f"| {form} | {ours.conditions_} | {name} | {figures} |")


if __name__ == "__main__":
    main()
