"""Runs a query on rows in SQLite, DuckDB and PostgreSQL.

Each holds the rows in a schema, in its own types, under names that are quoted only if they must
be. PostgreSQL is used where `.ci/with-postgres` has put a server's address in WEIGH_POSTGRES.
"""

import io
import json
import os
import re
import sqlite3
import subprocess

import duckdb
import pandas as pd
import pyarrow as pa

TABLE = "bank.applications"
RESERVED = {"order", "left", "when"}

TYPES = [
    (pa.types.is_float32, "REAL"),
    (pa.types.is_floating, "DOUBLE PRECISION"),
    (pa.types.is_decimal, "DECIMAL(12, 2)"),
    (pa.types.is_integer, "BIGINT"),
    (pa.types.is_boolean, "BOOLEAN"),
    (pa.types.is_date, "DATE"),
    (pa.types.is_timestamp, "TIMESTAMP"),
    (pa.types.is_time, "TIME"),
    (pa.types.is_duration, "INTERVAL"),
]


def prepared(rows):
    """The statement that makes the table, and its cells as texts. Rows are numbered by `place`."""
    rows = pa.Table.from_pandas(rows.assign(place=range(len(rows))), preserve_index=False)

    def declaration(column):
        is_bare = re.fullmatch(r"[A-Za-z_]\w*", column.name) and column.name not in RESERVED
        name = column.name if is_bare else '"' + column.name.replace('"', '""') + '"'
        return f"{name} {next((name for test, name in TYPES if test(column.type)), 'TEXT')}"

    def texts(column):
        if pa.types.is_duration(column.type):
            return [
                cell if cell is None else str(cell.total_seconds()) for cell in column.to_pylist()
            ]
        if pa.types.is_list(column.type):
            return [json.dumps(cell) for cell in column.to_pylist()]
        if pa.types.is_timestamp(column.type):
            return [cell and str(cell.replace(tzinfo=None)) for cell in column.to_pylist()]
        return column.cast(pa.string()).to_pylist()

    create = f"CREATE TABLE {TABLE} ({', '.join(map(declaration, rows.schema))})"
    return create, list(zip(*map(texts, rows.columns), strict=True))


def through(database, query, create, cells):
    database.execute(create)
    row = f"({', '.join('?' * len(cells[0]))})"
    insert = f"INSERT INTO {TABLE} VALUES {', '.join([row] * len(cells))}"
    database.execute(insert, [cell for row in cells for cell in row])
    answer = database.execute(query)
    return pd.DataFrame(answer.fetchall(), columns=[column[0] for column in answer.description])


def in_sqlite(query, rows):
    database = sqlite3.connect(":memory:")
    database.execute("ATTACH ':memory:' AS bank")
    flags = {name: rows[name].astype("Int64") for name in rows.select_dtypes(["bool", "boolean"])}
    create, cells = prepared(rows.assign(**flags))
    # SQLite would keep the word "inf" as a text, also in a column of reals.
    infinities = {"inf": "9e999", "-inf": "-9e999"}
    cells = [[infinities.get(cell, cell) for cell in row] for row in cells]
    return through(database, query, create, cells)


def in_duckdb(query, rows):
    database = duckdb.connect(config={"threads": 1})
    database.execute("CREATE SCHEMA bank")
    create, cells = prepared(rows)
    lengths = [rows[name].dtype.kind == "m" for name in rows] + [False]
    cells = [
        [
            cell and f"{cell} seconds" if is_length else cell
            for cell, is_length in zip(row, lengths, strict=True)
        ]
        for row in cells
    ]
    return through(database, query, create, cells)


def in_postgres(query, rows):
    create, cells = prepared(rows)
    text = pd.DataFrame(cells).to_csv(header=False, index=False)
    copy = f"COPY {TABLE} FROM STDIN CSV;\n{text}\\.\n"
    script = f"BEGIN; CREATE SCHEMA bank; {create};\n{copy}{query}ROLLBACK;"
    command = [
        "psql",
        "--no-psqlrc",
        "--quiet",
        "--csv",
        "--set=ON_ERROR_STOP=1",
        os.environ["WEIGH_POSTGRES"],
    ]
    environment = os.environ | {"PGCLIENTENCODING": "UTF8"}
    done = subprocess.run(
        command, input=script, capture_output=True, encoding="utf-8", env=environment
    )
    assert done.returncode == 0, done.stderr
    return pd.read_csv(io.StringIO(done.stdout), dtype={"prediction": str}, keep_default_na=False)


#: By the name of its dialect.
DATABASES = {"sqlite": in_sqlite, "duckdb": in_duckdb}
if "WEIGH_POSTGRES" in os.environ:
    DATABASES["postgres"] = in_postgres
