"""What the writers that people use really store is read as their users see it, by every route."""

import datetime
import uuid

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from weigh import RuleClassifier


@pytest.fixture
def predict(program, tmp_path):
    """What the program predicts for a file, by a condition that makes a row `yes`."""

    def run(condition, file):
        (tmp_path / "rules").write_text(f"y is yes if {condition}, else no", "utf-8")
        return [line["prediction"] for line in program("predict", "rules", file)]

    return run


def in_python(condition, X):
    return RuleClassifier.from_rules(f"y is yes if {condition}, else no").predict(X).tolist()


def test_a_formula_counts_only_if_its_writer_was_given_the_value(predict, tmp_path):
    for values in ([0, 8], [None, None]):
        with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["net", "gross"])
            for row, value in enumerate(values, 1):
                sheet.write(row, 0, 4 * (row - 1))
                sheet.write_formula(row, 1, f"=A{row + 1}*2", None, value or 0)
        if values[1]:
            assert predict("gross > 5", "t.xlsx") == ["no", "yes"]
    with pytest.raises(AssertionError, match=r"cell B2.*no stored value"):
        predict("gross > 5", "t.xlsx")


def test_the_total_row_of_a_table_is_no_row(predict, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        columns = [
            {"header": "shop", "total_string": "Total"},
            {"header": "sales", "total_function": "sum"},
        ]
        table = {"data": [["a", 1], ["b", 9]], "columns": columns, "total_row": True}
        book.add_worksheet().add_table("A1:B4", table)
    assert predict("sales > 5", "t.xlsx") == ["no", "yes"]


@pytest.mark.parametrize(
    ("form", "cells", "condition"),
    [
        ("#,##0_%", [3, 7], "x > 5"),
        ("0.0%", [0.03, 0.07], "x > 5"),
        ("mm:ss.00", [12.2 / 86400, 12.4 / 86400], "x > 00:00:12.3"),
        ("yyyy-mm-dd hh:mm:ss", [45322.5, 45322.5 + 0.4 / 86400], "x > 2024-01-31T12:00:00.2"),
        ("yyyy-mm-dd hh:mm", [45322.99, 45323 - 0.01 / 86400], "x >= 2024-02-01"),
        ("h:mm", [-1 / 12, -1 / 48], "x > -1h"),
        ("[h]:mm", [-1 / 12, 1 / 48], "x > -1h"),
    ],
)
def test_a_cell_is_what_its_format_shows_with_all_its_digits(
    form, cells, condition, predict, tmp_path
):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["name", "a", "b"])
        sheet.write(0, 1, "x")
        sheet.write_column(1, 1, cells, book.add_format({"num_format": form}))
    assert predict(condition, "t.xlsx") == ["no", "yes"]


@pytest.mark.parametrize("store_schema", [False, True])
def test_sparks_last_date_lies_in_the_future(store_schema, predict, tmp_path):
    ends = pa.array([datetime.datetime(2020, 1, 1), datetime.datetime(9999, 12, 31)])
    table = pa.table({"end": ends, "s": pa.StructArray.from_arrays([ends], ["end"])})
    pq.write_table(
        table, tmp_path / "t", use_deprecated_int96_timestamps=True, store_schema=store_schema
    )
    assert predict('end > 2030-01-01 AND "s.end" > 2030-01-01', "t") == ["no", "yes"]


@pytest.mark.parametrize("frequency", ["Y", "Q", "Q-MAR", "M", "W", "W-WED", "D", "h", "min", "s"])
def test_periods_are_spelt_as_pandas_shows_them(frequency, predict, tmp_path):
    X = pd.DataFrame({"x": pd.period_range("1969-12-31", periods=700, freq=frequency)[[0, -1]]})
    X.to_parquet(tmp_path / "t")
    for place, period in enumerate(X["x"]):
        expected = np.where(np.arange(2) == place, "yes", "no").tolist()
        condition = f'x = "{period}"'
        assert predict(condition, "t") == in_python(condition, X) == expected
        assert in_python(condition, pa.table(X)) == expected


@pytest.mark.parametrize("store_schema", [False, True])
def test_a_uuid_is_its_usual_text(store_schema, predict, tmp_path):
    ids = [uuid.UUID(int=7), uuid.UUID(int=2**127 + 12345)]
    table = pa.table({"id": pa.array([each.bytes for each in ids], pa.uuid())})
    pq.write_table(table, tmp_path / "t", store_schema=store_schema)
    condition = f'id = "{ids[1]}"'
    assert predict(condition, "t") == in_python(condition, table) == ["no", "yes"]


@pytest.mark.parametrize(
    ("name", "log", "given"),
    [
        ("Delta", "_delta_log/0.json", "lake"),
        ("Delta", "_delta_log/0.json", "lake/data/year=2024"),
        ("Iceberg", "metadata/v1.metadata.json", "lake"),
        ("Iceberg", "metadata/v1.metadata.json", "lake/data"),
    ],
)
def test_a_table_that_keeps_its_deleted_rows_is_refused(name, log, given, predict, tmp_path):
    part = tmp_path / "lake/data/year=2024/0.parquet"
    part.parent.mkdir(parents=True)
    pd.DataFrame({"x": [1, 9]}).to_parquet(part)
    assert predict("x > 5", given) == ["no", "yes"]
    (tmp_path / "lake" / log).parent.mkdir()
    (tmp_path / "lake" / log).write_text("{}")
    with pytest.raises(AssertionError, match=name):
        predict("x > 5", given)


def test_each_datetime_keeps_its_own_wall_clock(predict, tmp_path):
    texts = ["2024-01-31T09:00+01:00", "2024-01-31T13:00+09:00", "2024-01-31T11:00-08:00"]
    X = pd.DataFrame({"t": [datetime.datetime.fromisoformat(text) for text in texts]})
    X.to_csv(tmp_path / "t", index=False)
    assert in_python("hour(t) >= 12", X) == predict("hour(t) >= 12", "t") == ["no", "yes", "no"]


def test_another_time_zone_than_was_learned_gets_a_note(recwarn):
    times = pd.date_range("2024-01-01", periods=500, freq="7h", tz="Europe/Berlin")
    X = pd.DataFrame({"t": times}).sample(frac=1, random_state=0)
    model = RuleClassifier().fit(X, X["t"].dt.hour > 11)
    recwarn.clear()
    model.predict(X)
    assert not recwarn
    with pytest.warns(UserWarning, match='time zone "UTC".*learned in "Europe/Berlin"'):
        model.predict(X.assign(t=X["t"].dt.tz_convert("UTC")))


def test_written_rules_take_an_array_only_if_they_number_its_columns(tmp_path):
    X = np.array([[0.1, 1.0], [0.9, 0.0]])
    assert in_python("x1 > 2 OR x0 > 0.45", X) == ["no", "yes"]
    RuleClassifier.from_rules("y is a if late > 2 OR debt > 0.45, else b").save(tmp_path / "m")
    with pytest.raises(ValueError, match="X has no names"):
        RuleClassifier.load(tmp_path / "m").predict(X)


def test_a_padded_header_names_the_same_column_by_every_route(program, tmp_path):
    X = pd.DataFrame({" BMI ": np.arange(200) * 7 % 20 + 18.0})
    y = np.where(X[" BMI "] > 28, "yes", "no").tolist()
    X.assign(y=y).to_csv(tmp_path / "t", index=False)
    program("learn", "t", "--target", "y", "--folds", 0, "--out", "m")
    for model in RuleClassifier.load(tmp_path / "m"), RuleClassifier(keep=[" BMI "]).fit(X, y):
        assert model.predict(X).tolist() == y
        assert [model.predict_one(row) for row in X[:20].to_dict("records")] == y[:20]
