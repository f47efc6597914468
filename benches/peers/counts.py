"""weigh beside LightGBM on counts of claims, and beside Cox's model on times to an event.

policies   the Poisson deviance on held-out policies, and the time of a fit
durations  the held-out concordance, and the time of a fit on some rows and on ten times those

The tables are generated. weigh's times are those of the whole process, reading included.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from sklearn.metrics import mean_poisson_deviance
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.metrics import concordance_index_censored
from sksurv.util import Surv
from table_bench.markdown import heading, row
from table_bench.program import Weigh
from threadpoolctl import threadpool_limits

PARTS = ["policies", "durations"]


def drivers(random: np.random.Generator, count: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Ten columns, of which five matter, and each row's risk over that of a usual one."""
    x = pd.DataFrame(
        {
            "age": random.integers(18, 86, count),
            "car_age": random.integers(0, 21, count),
            "power": random.integers(4, 16, count),
            "bonus": 50 + random.exponential(12, count).round(),
            "density": random.lognormal(6, 1.5, count).round() + 1,
            "doors": random.integers(2, 6, count),
            "value": random.lognormal(9.5, 0.5, count).round(),
            "zone": pd.Categorical(random.choice(list("ABCDEF"), count)),
            "brand": pd.Categorical(random.choice(list("abcdefghijk"), count)),
            "fuel": pd.Categorical(random.choice(["petrol", "diesel"], count)),
        }
    )
    score = 0.7 * (x["age"] < 26) + 0.02 * (x["bonus"] - 50) - 0.02 * x["car_age"]
    score += 0.08 * np.log(x["density"] / 400) + 0.3 * x["zone"].isin(["E", "F"])
    return x, np.exp(score.to_numpy())


def policies(weigh: Weigh, rows: int) -> None:
    heading(f"{rows:,} policies", "learner", "held-out deviance", "CPU s")
    random = np.random.default_rng(0)
    x, risk = drivers(random, 2 * rows)
    years = random.uniform(0.05, 1, len(x)).round(2)
    claims, old, new = random.poisson(0.08 * risk * years), slice(rows), slice(rows, None)
    table = x.assign(years=years)
    done = weigh.learn(weigh.write("train.csv", table[old], claims[old]), "--exposure", "years")
    ours, start = weigh.predict(table[new])["prediction"], time.process_time()
    booster = lightgbm.LGBMRegressor(objective="poisson", n_jobs=1, verbose=-1)
    booster.fit(x[old], claims[old] / years[old], sample_weight=years[old])
    their_seconds = time.process_time() - start
    for name, said, seconds in (
        ("weigh", ours, done.cpu_seconds),
        ("LightGBM", booster.predict(x[new]) * years[new], their_seconds),
    ):
        row(name, f"{mean_poisson_deviance(claims[new], said):.5f}", f"{seconds:.2f}")


def lives(random: np.random.Generator, count: int) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """The columns, whether each row's event came, and for how long it was watched."""
    x, risk = drivers(random, count)
    life, watch = 40 * random.weibull(1.4, count) / risk ** (1 / 1.4), random.uniform(1, 60, count)
    return x, life < watch, np.minimum(life, watch).round(2)


def durations(weigh: Weigh, rows: int) -> None:
    heading("Times to an event", "learner", "rows", "concordance", "numbers to read", "CPU s")
    random = np.random.default_rng(0)
    new, new_events, new_months = lives(random, 5000)

    def report(name: str, count: int, risks: object, size: int, seconds: float) -> None:
        concordance = concordance_index_censored(new_events, new_months, risks)[0]
        row(name, f"{count:,}", f"{concordance:.3f}", size, f"{seconds:.2f}")

    for count in (rows, 10 * rows):
        x, events, months = lives(random, count)
        train = weigh.write("train.csv", x.assign(months=months), events.astype(int))
        done = weigh.learn(train, "--duration", "months")
        size = json.loads(done.output)["size"]
        report("weigh", count, weigh.predict(new)["prediction"], size, done.cpu_seconds)
        if count == rows:
            coded, start = pd.get_dummies(x, drop_first=True), time.process_time()
            cox = CoxPHSurvivalAnalysis().fit(coded, Surv.from_arrays(events, months))
            seconds = time.process_time() - start
            risks = cox.predict(pd.get_dummies(new, drop_first=True))
            report("scikit-survival", count, risks, len(cox.coef_), seconds)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("weigh", type=Path, help="the weigh program")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--policies", type=int, default=500_000, help="rows (%(default)s)")
    parser.add_argument("--lives", type=int, default=10_000, help="rows (%(default)s)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        weigh = Weigh(options.weigh.resolve(), Path(scratch))
        if "policies" in options.parts:
            policies(weigh, options.policies)
        if "durations" in options.parts:
            durations(weigh, options.lives)


if __name__ == "__main__":
    main()
