"""A simulated table, and a model of each kind for it."""

import numpy as np
import pandas as pd

from core.models.spec import Folds, Penalty, Zeros
from tests.modelling import spec_of

RATINGS = ("poor", "fair", "good", "top")
GIVEN = Folds("column", column="fold")


def simulated(rows=360, seed=8):
    random = np.random.default_rng(seed)
    x, z, site = random.normal(size=rows), random.normal(size=rows), np.arange(rows) % 24
    arm = random.choice(["control", "treated"], rows)
    eta = 0.7 * x + 0.5 * (arm == "treated")
    own = random.normal(size=(2, 24))[:, site]
    spread = random.negative_binomial(3, 3 / (3 + np.exp(1 + eta / 2)))
    return pd.DataFrame(
        {
            "score": eta + own[0] + 0.25 * x * own[1] + random.normal(size=rows),
            "level": eta + np.convolve(random.normal(size=rows + 9), 0.5 ** np.arange(10), "valid"),
            "won": np.where(eta + np.sin(2 * z) > random.logistic(size=rows), "yes", "no"),
            "visits": spread * (z + random.logistic(size=rows) < 1),
            "rating": np.take(
                RATINGS, np.digitize(eta + random.logistic(size=rows), [-1, 0.2, 1.5])
            ),
            "x": x,
            "z": z,
            "arm": arm,
            "site": [f"site {each:02}" for each in site],
            "week": np.arange(rows),
            "fold": random.permutation(np.arange(rows) % 3),
        }
    )


FRAME = simulated()


def spec(formula, **options):
    return spec_of(FRAME, formula, **options)


def zeros(terms, kind="inflated"):
    return Zeros(kind, spec(f"visits ~ {terms}").main)


SPECS = {
    "ordinal": spec("rating ~ x + arm", family="ordinal", order=RATINGS),
    "multinomial": spec("rating ~ x + arm", family="multinomial"),
    "mixed": spec("score ~ x + arm + (1 + x | site)"),
    "autoregressive": spec("level ~ x + arm", ar1=True, time="week"),
    "zeros": spec("visits ~ x + arm", family="negbin", zeros=zeros("z")),
    "additive": spec("won ~ s(z) + x + arm", family="binomial"),
    "penalised": spec("score ~ x + z + arm", penalty=Penalty(strength=0.05)),
}
