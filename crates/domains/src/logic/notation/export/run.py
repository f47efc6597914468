"""Runs exported models on rows, both given as JSON on standard input, and prints what they say."""

import json
import sqlite3
import sys


def by_sql(database: sqlite3.Connection, query: str) -> list:
    answer = database.execute(query)
    places = [place for place, column in enumerate(answer.description) if column[0][:2] == "p("]
    return [(row[-1], [row[place] for place in places]) for row in answer]


def by_python(source: str, rows: list) -> list:
    module: dict = {}
    exec(source, module)
    return [(module["predict"](row), [*module["probabilities"](row).values()]) for row in rows]


job = json.load(sys.stdin.buffer)
names = job["names"]
quoted = ['"' + name.replace('"', '""') + '"' for name in names]
answers = []
for rows, kinds in ((job["typed"], ["REAL", "REAL", "TEXT", "TEXT"]), (job["texts"], ["TEXT"] * 4)):
    database = sqlite3.connect(":memory:")
    columns = ", ".join(f"{name} {kind}" for name, kind in zip(quoted, kinds, strict=True))
    database.execute(f'CREATE TABLE "my rows" ({columns})')
    database.executemany('INSERT INTO "my rows" VALUES (?, ?, ?, ?)', rows)
    answers.append([by_sql(database, query) for query in job["sql"]])
    cells = [dict(zip(names, row, strict=True)) for row in rows]
    answers.append([by_python(source, cells) for source in job["python"]])
json.dump(answers, sys.stdout)
