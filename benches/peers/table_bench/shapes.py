"""Tables with many classes, categories or columns, beside the full tree of scikit-learn."""

import json
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from .markdown import heading, row
from .program import Weigh

Rows = tuple[pd.DataFrame, np.ndarray]
ROWS_A_CLASS = 25
TESTED_SHARE = 0.2


def with_noise_columns(random: np.random.Generator, name: str, column: np.ndarray) -> pd.DataFrame:
    noise = random.random((2, len(column))).round(4)
    return pd.DataFrame({name: column, "a": noise[0], "b": noise[1]})


def lookup(random: np.random.Generator, classes: int) -> Rows:
    labels = random.integers(classes, size=ROWS_A_CLASS * classes)
    return with_noise_columns(random, "product", np.char.add("p", labels.astype(str))), labels


def intervals(random: np.random.Generator, classes: int) -> Rows:
    labels = random.integers(classes, size=ROWS_A_CLASS * classes)
    return with_noise_columns(random, "x", (labels + random.random(len(labels))).round(3)), labels


def clusters(random: np.random.Generator, classes: int) -> Rows:
    labels = random.integers(classes, size=ROWS_A_CLASS * classes)
    points = random.uniform(0, 10, (classes, 8))[labels] + random.normal(0, 0.15, (len(labels), 8))
    return pd.DataFrame(points.round(3)).add_prefix("x"), labels


def zip_codes(random: np.random.Generator, codes: int) -> Rows:
    """Each code has one of two classes, and 5% of the labels are wrong."""
    code = random.integers(codes, size=50 * codes)
    labels = random.integers(2, size=codes)[code] ^ (random.random(len(code)) < 0.05)
    return with_noise_columns(random, "zip", np.char.add("z", code.astype(str))), labels


def wide(random: np.random.Generator, columns: int, rows: int = 250) -> Rows:
    x = pd.DataFrame(random.random((rows, columns)).round(3)).add_prefix("x")
    return x, ((x.iloc[:, -1] > 0.3) & (x.iloc[:, columns // 2] > 0.3)).to_numpy(int)


def flat(random: np.random.Generator, columns: int) -> Rows:
    """Six rows to learn from, which prove nothing."""
    return wide(random, columns, 8)[0], np.arange(8) % 2


SHAPES: dict[str, tuple[Callable[[np.random.Generator, int], Rows], int]] = {
    "classes that one category decides": (lookup, 100),
    "classes that are intervals": (intervals, 100),
    "clusters": (clusters, 100),
    "zip codes": (zip_codes, 500),
    "columns of 200 rows": (wide, 2000),
    "columns of 6 rows": (flat, 9_999),
}


def compare(weigh: Weigh) -> None:
    heading(
        "Unusual shapes. weigh: the whole process. The tree: its fit alone, with texts as codes.",
        *("table", "accuracy", "tree's", "conditions", "tree's", "CPU s", "tree's", "ratio"),
        "CPU ÷ that for a tenth",
    )
    for name, (generate, smaller) in SHAPES.items():
        earlier = None
        for size in (smaller, 10 * smaller):
            x, labels = generate(np.random.default_rng(size), size)
            cut = round((1 - TESTED_SHARE) * len(x))
            texts = np.char.add("c", labels.astype(str))
            done = weigh.learn(weigh.write("train.csv", x[:cut], texts[:cut]))
            right = np.mean(weigh.predict(x[cut:])["prediction"] == texts[cut:])

            coded = {text: pd.factorize(x[text])[0] for text in x.select_dtypes(exclude="number")}
            numbers = x.assign(**coded).to_numpy(np.float32)
            start = time.process_time()
            tree = DecisionTreeClassifier(random_state=0).fit(numbers[:cut], labels[:cut])
            seconds = time.process_time() - start
            row(
                f"{size:,} {name}",
                f"{right:.1%}",
                f"{tree.score(numbers[cut:], labels[cut:]):.1%}",
                json.loads(done.output)["conditions"],
                tree.get_n_leaves() - 1,
                f"{done.cpu_seconds:.3f}",
                f"{seconds:.3f}",
                f"{done.cpu_seconds / seconds:.2f}",
                f"{done.cpu_seconds / earlier:.1f}" if earlier else "",
            )
            earlier = done.cpu_seconds
