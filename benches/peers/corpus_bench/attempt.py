"""One task: what `weigh learn` states with no option, and what new rows then show."""

import json
import resource
import subprocess
import tempfile
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from statistics import mean, pvariance
from typing import Any

import pandas as pd

from .peers import best_skill
from .tasks import Task

Result = dict[str, Any]


def ask(*command: object) -> tuple[list[Result], float]:
    """The lines of JSON that a command prints, and its CPU seconds."""
    words = [*map(str, command), "--json", "--threads", "1"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return [json.loads(line) for line in output.splitlines()], seconds


def of_classes(told: Result, said: list[Result], seen: list[str], truth: list[str]) -> Result:
    def brier(chances: dict[str, float], label: str) -> float:
        return 1 - 2 * chances.get(label, 0) + sum(p * p for p in chances.values())

    shares = {label: count / len(seen) for label, count in Counter(seen).items()}
    rules = []
    for number, rule in enumerate(told["rules"], 1):
        hits = [
            label == rule["class"]
            for row, label in zip(said, truth, strict=True)
            if number in row["rules"]
        ]
        bound = rule["reliability"] or 0
        rules.append(
            (
                bound < rule["rate"] / 2 if rule["rows"] >= 50 else None,
                mean(hits) >= bound if len(hits) >= 30 else None,
            )
        )
    return {
        "error": sum(
            brier(row["probabilities"], label) for row, label in zip(said, truth, strict=True)
        ),
        "constant": sum(brier(shares, label) for label in truth),
        "rules": rules,
        "real": mean(row["prediction"] == label for row, label in zip(said, truth, strict=True)),
        "bound": told["reliability"] or 0,
    }


def of_amounts(told: Result, said: list[Result], seen: list[str], truth: list[str]) -> Result:
    level, amounts, stated = (
        mean(map(float, seen)),
        list(map(float, truth)),
        told["validation"]["amounts"],
    )
    misses = [amount - row["prediction"] for row, amount in zip(said, amounts, strict=True)]
    return {
        "error": sum(miss**2 for miss in misses),
        "constant": sum((amount - level) ** 2 for amount in amounts),
        "real": mean(map(abs, misses)),
        "bound": stated["most_mean_error"] or float("inf"),
        "rules": [],
        "r2_slack": max(0, 1 - mean(miss**2 for miss in misses) / (pvariance(amounts) or 1))
        - max(0, stated["least_r2"] or 0),
        "covered": mean(
            row["low"] <= amount <= row["high"] for row, amount in zip(said, amounts, strict=True)
        ),
    }


def attempt(weigh: Path, folder: Path, keep: Path | None, task: Task) -> Result:
    table = pd.read_csv(task.file(folder), dtype=str, keep_default_na=False)
    result = asdict(task) | {"name": task.name, "peer": best_skill(task, folder)}
    tests: list[Result] = []
    with tempfile.TemporaryDirectory() as scratch:
        work = keep / task.name if keep else Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        model, old, new, unlabelled = (
            work / name for name in ("model.json", "train.csv", "test.csv", "unlabelled.csv")
        )
        for train, test in task.splits(table.pop("part").to_numpy(int)):
            table[train].to_csv(old, index=False)
            table[test].to_csv(new, index=False)
            table[test].drop(columns=task.target).to_csv(unlabelled, index=False)
            try:
                [told], cpu = ask(weigh, "learn", old, "--target", task.target, "--out", model)
                said, _ = ask(weigh, "predict", model, unlabelled)
                [checked], _ = ask(weigh, "check", model, new)
            except subprocess.CalledProcessError as refusal:
                return result | {"failed": refusal.stderr.strip()}
            if bool(told["classes"]) != (task.kind == "class"):
                return result | {"failed": "the wrong kind of target"}
            judge = of_classes if task.kind == "class" else of_amounts
            labels = table[task.target]
            facts = {
                "size": told["size"],
                "cpu": cpu,
                "verdict": checked["verdict"],
                "units": told["units"]["kind"],
            }
            tests.append(judge(told, said, list(labels[train]), list(labels[test])) | facts)
    pooled = [[test] for test in tests] if task.structure == "time" else [tests]
    return result | {
        "failed": "",
        "tests": tests,
        "size": mean(test["size"] for test in tests),
        "skill": max(-1, 1 - sum(t["error"] for t in tests) / sum(t["constant"] for t in tests)),
        "claims": [
            (mean(t["real"] for t in some), mean(t["bound"] for t in some)) for some in pooled
        ],
    }
