"""Simulated data for each family, sound or with one planted fault, and the verdicts on it."""

import numpy as np
import pandas as pd

from core.analyses.diagnostics.verdicts import verdicts
from core.models.fitting import fit_model
from tests.frames import dataset_of
from tests.modelling import spec_of

FORMULA = "y ~ a + b + c + g"
CHECKS = ("linearity", "variance", "normality", "independence", "influence", "collinearity")
FAMILIES = ("gaussian", "binomial", "poisson", "quasipoisson", "negbin", "gamma")

# (family, fault): the verdict that should find it. docs/diagnostics.md states their sizes.
PLANTED = {
    ("gaussian", "curve"): "linearity",
    ("gaussian", "funnel"): "variance",
    ("gaussian", "wide level"): "variance",
    ("gaussian", "skew"): "normality",
    ("gaussian", "heavy tails"): "normality",
    ("gaussian", "serial"): "independence",
    ("gaussian", "clusters"): "independence",
    ("gaussian", "wild row"): "influence",
    ("gaussian", "overlap"): "collinearity",
    ("binomial", "curve"): "linearity",
    ("binomial", "clusters"): "independence",
    ("binomial", "overlap"): "collinearity",
    ("poisson", "curve"): "linearity",
    ("poisson", "clusters"): "independence",
    ("poisson", "wild row"): "influence",
    ("quasipoisson", "wild row"): "influence",
    ("gamma", "funnel"): "variance",
}


def simulated(family, rows, seed, fault=None):
    """Normal a and b, lognormal c and a factor g; and site, which names groups of 20 rows."""
    random = np.random.default_rng([seed, rows])
    a, other, z = random.normal(size=(3, rows))
    r = 0.95 if fault == "overlap" else 0.5
    b, c = r * a + np.sqrt(1 - r * r) * other, random.lognormal(0, 0.5, rows)
    g, site = random.permutation(rows) % 3, random.permutation(rows) % max(rows // 20, 10)
    if fault == "wild row":
        a[0] = b[0] = 6
    eta = 0.4 * a - 0.2 * b + 0.2 * c + 0.2 * g
    if fault == "curve":
        eta += {"binomial": 0.4, "poisson": -0.15}.get(family, 0.17) * (a * a - 1)
    if fault == "clusters":
        eta += random.normal(0, 1.0 if family == "binomial" else 0.4, site.max() + 1)[site]
    spread = {"funnel": np.exp(0.25 * a), "wide level": 1 + 0.6 * (g == 0)}.get(fault, 1.0)
    if fault == "skew":
        z = random.gamma(4, 0.5, rows)
    elif fault == "heavy tails":
        z = random.standard_t(5, rows)
    elif fault == "serial":
        for row in range(1, rows):
            z[row] += 0.3 * z[row - 1]
    y = {
        "gaussian": lambda: 10 + eta + spread * z,
        "binomial": lambda: (random.logistic(size=rows) < eta - 0.7).astype(float),
        "poisson": lambda: random.poisson(np.exp(eta)).astype(float),
        "quasipoisson": lambda: random.negative_binomial(np.exp(eta), 0.5).astype(float),
        "negbin": lambda: random.negative_binomial(2, 2 / (2 + np.exp(eta))).astype(float),
        "gamma": lambda: np.exp(eta) * random.gamma(4 / spread**2, spread**2 / 4, rows),
    }[family]()
    if fault == "wild row":
        y[0] = 10 + eta[0] + 9 if family == "gaussian" else 6 * np.ceil(np.exp(eta[0]))
    columns = {"y": y, "a": a, "b": b, "c": c, "site": site}
    return pd.DataFrame({**columns, "g": pd.Categorical.from_codes(g, ["p", "q", "r"])})


def judged(frame, formula=FORMULA, **options):
    """The verdicts by their codes."""
    data = dataset_of(frame)
    fit = fit_model(data, spec_of(frame, formula, **options))
    return {notice.code: notice for notice in verdicts(fit, data)}


def alarm_rates(family, rows, runs, fault=None):
    alarms = dict.fromkeys(CHECKS, 0)
    for seed in range(runs):
        for code, notice in judged(simulated(family, rows, seed, fault), family=family).items():
            if code in alarms:
                alarms[code] += notice.severity == "warning"
    return {code: count / runs for code, count in alarms.items()}
