import doctest

import dask.dataframe as dd
import distributed
import pandas as pd


def test_the_examples_in_the_manual_print_what_it_says(samples, monkeypatch):
    monkeypatch.chdir(samples)
    failed, tried = doctest.testfile(
        "../python.md", module_relative=False, encoding="utf-8", optionflags=doctest.ELLIPSIS
    )
    assert failed == 0 < tried


def test_the_example_on_dask_runs(samples, monkeypatch, tmp_path):
    manual = (samples / "../python.md").read_text("utf-8")
    example = manual.split("## Dask")[1].split("```python")[1].split("```")[0]
    monkeypatch.chdir(tmp_path)
    loans, office = pd.read_csv(samples / "loans.csv"), pd.read_csv(samples / "office.csv")
    dd.from_pandas(loans, 2).to_parquet("loans/")
    dd.from_pandas(office.assign(meter_id="office"), 2).to_parquet("readings/")
    loopback = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": None}
    loopback["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with distributed.Client(processes=False, n_workers=1, **loopback) as client:
        exec(example.replace("Client()", "on_loopback"), names := {"on_loopback": client})
    assert (pd.read_parquet("predictions")["prediction"] == loans["repaid"]).mean() > 0.95
    assert list(names["profiles"]) == ["office"]
