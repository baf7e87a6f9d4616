"""Correlation matrices beside pandas and R, and the whole tab, at a million rows."""

from math import comb

import numpy as np
import pandas as pd

from core.analyses.correlation.sample import sample_of
from core.data.dataset import Dataset
from core.data.source import Source
from core.engine import Engine, Request
from core.options import Correlation
from core.project.document import Recipe
from core.stats.correlation.inference import inferred
from core.views import VIEWS
from tests.benchmarks.harness import Limit, Race, best_of, peer_seconds, r_seconds
from tests.frames import dataset_of

ROWS, COLUMNS, MISSING = 1_000_000, 20, 0.02
FEW = 3  # the peers rank every pair afresh, so their time is taken on few columns and scaled
R_DATA = f"""
    x <- matrix(rnorm({ROWS} * {COLUMNS}), {ROWS}) + rnorm({ROWS})
    x[runif(length(x)) < {MISSING}] <- NA
"""


def run():
    rng = np.random.default_rng(1)
    values = rng.normal(size=(COLUMNS, ROWS)) + rng.normal(size=ROWS)
    values[rng.random(values.shape) < MISSING] = np.nan
    frame = pd.DataFrame({f"x{i}": column for i, column in enumerate(values)})
    names = tuple(frame)
    columns = dataset_of(frame.assign(site=rng.choice([*"abcd"], ROWS))).columns

    def matrix(method):
        sample = sample_of(Correlation(names, method), Dataset(columns))
        return inferred(sample.matrix(method), method, 0.95)

    def tab(analysis):
        recipe = Recipe(Source(Dataset(columns), "Simulated"))
        return Engine().report(Request(recipe, analysis, VIEWS[Correlation][0]))

    peers = {
        "pandas": peer_seconds(frame.corr),
        "R": r_seconds(R_DATA, 'cor(x, use = "pairwise")', 2),
    }
    yield Race("Pearson matrix, 1M x 20", best_of(lambda: matrix("pearson")), peers, 4)

    in_r = r_seconds(R_DATA, f'cor(x[, 1:{FEW}], use = "pairwise", method = "spearman")', 1)
    in_pandas = peer_seconds(lambda: frame.iloc[:, :FEW].corr("spearman"), 1)
    ranking_once = peer_seconds(lambda: frame.iloc[:, :FEW].rank(), 1)
    scale = comb(COLUMNS, 2) / comb(FEW, 2)
    peers = {
        "pandas (extrapolated)": (in_pandas - ranking_once) * scale + ranking_once * COLUMNS / FEW,
        "R (extrapolated)": in_r and in_r * scale,
    }
    yield Race("Spearman matrix, 1M x 20", best_of(lambda: matrix("spearman"), 2), peers, 10)

    for method in ("pearson", "spearman", "kendall"):
        for label, options in [
            ("", {}),
            (", by group", {"group": "site"}),
            (", partial", {"controls": ("x9",)}),
        ]:
            analysis = Correlation(names[:5], method, **options)
            seconds = best_of(lambda analysis=analysis: tab(analysis), 1)
            yield Limit(f"{method.title()} tab, 1M x 5{label}", seconds, 2)
