"""Simulated tables for the benchmarks of models, and the same fit in each peer."""

import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv

from core.data.dataset import Dataset
from core.models.fitting import fit_model
from core.models.inference.wald import coefficients
from tests.benchmarks.harness import gretl_seconds, r_seconds
from tests.frames import dataset_of
from tests.modelling import spec_of


def correlated(rows, numbers, levels, shares=None):
    """Predictors that correlate at 0.5, a factor g, and a linear predictor for an outcome."""
    random = np.random.default_rng(rows + levels)
    x = (random.normal(size=(numbers, rows)) + random.normal(size=rows)) / np.sqrt(2)
    codes = random.choice(levels, size=rows, p=shares)
    eta = random.normal(0, 0.15, numbers) @ x + random.normal(0, 0.3, levels)[codes]
    frame = pd.DataFrame({f"x{i}": 10 * i + (1 + i) * column for i, column in enumerate(x)})
    frame["g"] = pd.Categorical.from_codes(codes, [f"g{level:04}" for level in range(levels)])
    return frame, eta, random


@dataclass
class Task:
    frame: pd.DataFrame
    path: Path

    @property
    def numbers(self):
        return [name for name in self.frame if name.startswith("x")]

    @property
    def formula(self):
        return f"y ~ {' + '.join(self.numbers)} + g"

    def ours(self, *then, **options):
        """Every call starts from the bare table: nothing is remembered between them."""
        columns = dataset_of(self.frame).columns
        spec = spec_of(self.frame, self.formula, **options)

        def work():
            fresh = (type(c)(c.name, c.kind, c.values, c.levels) for c in columns)
            fit = fit_model(Dataset(tuple(fresh)), spec)
            return [step(fit) for step in (coefficients, *then)]

        return work

    def glum(self, family, **options):
        from glum import GeneralizedLinearRegressor

        x, y = self.frame[[*self.numbers, "g"]], self.frame.y
        model = GeneralizedLinearRegressor(family=family, alpha=0, drop_first=True)
        return model.fit(x, y, **options).std_errors(x, y, robust=False, **options)

    def r(self, work, *packages, repeats=1):
        setup = f'd <- data.table::fread("{self.path.as_posix()}", stringsAsFactors = TRUE)'
        return r_seconds(setup, work, repeats, ("data.table", *packages))

    def gretl(self, command, repeats=2):
        setup = f'open "{self.path}" --quiet\nlist X = const {" ".join(self.numbers)}'
        return gretl_seconds(setup, f"list D = dummify(g)\n{command}", repeats)


@contextmanager
def task_of(frame):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        pyarrow.csv.write_csv(pyarrow.Table.from_pandas(frame), path)
        yield Task(frame, path)
