"""A simulated table with an outcome for every family."""

import numpy as np

from tests.modelling import simulated


def with_outcomes(rows=200, seed=0, levels=4):
    """Adds yes (0 or 1), events of trials, count, wide (overdispersed), cost and weights k."""
    frame, random = simulated(rows, seed, levels), np.random.default_rng(seed + 100)
    eta = (0.3 * (frame.a - 10) - 0.4 * (frame.b - 5) + 0.3 * (frame.h == "h1")).to_numpy()
    trials = random.integers(1, 12, rows)
    return frame.assign(
        yes=1.0 * (random.logistic(size=rows) < eta),
        trials=trials,
        events=random.binomial(trials, 1 / (1 + np.exp(-eta))),
        count=random.poisson(np.exp(1.5 + eta / 2) * frame.w),
        wide=random.poisson(np.exp(1 + eta) * random.gamma(1.5, 1 / 1.5, rows)),
        cost=1e4 * random.gamma(4, np.exp(eta / 3) / 4),
        k=random.integers(1, 4, rows),
    )
