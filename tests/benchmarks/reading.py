"""The Results tab and a comparison, from the bare table to the finished report."""

from core.data.source import Source
from core.engine import Engine, Request
from core.options import Comparison, Model
from core.project.document import Document, Recipe
from core.views import views_of
from tests.benchmarks.fitting import correlated
from tests.benchmarks.harness import Limit, best_of
from tests.frames import dataset_of
from tests.modelling import spec_of


def seconds(frame, *analyses):
    document = Document(Recipe(Source(dataset_of(frame), "Simulated")))
    for analysis in analyses:
        document = document.adding(analysis)
    request = Request.of(document, document.entries[-1], views_of(analyses[-1])[0])
    return best_of(lambda: Engine().report(request), 2)


def run():
    for rows, levels, family, bound in (
        (1_000, 5, "gaussian", 0.03),
        (1_000, 5, "binomial", 0.03),
        (1_000_000, 10, "gaussian", 2),
        (1_000_000, 10, "binomial", 2),
        (100_000, 2_000, "gaussian", 2),
    ):
        frame, eta, random = correlated(rows, 10, levels)
        y = eta + random.logistic(size=rows)
        frame["y"] = y if family == "gaussian" else (y > 0) * 1.0
        small, large = (Model(spec_of(frame, f, family=family)) for f in ("y ~ . - x0", "y ~ ."))
        size = f"{family}, {rows:,} rows, {levels + 10:,} coefficients"
        yield Limit(f"Results, {size}", seconds(frame, large), bound, "s")
        yield Limit(f"Comparison, {size}", seconds(frame, small, large, Comparison()), bound, "s")
