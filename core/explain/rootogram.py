"""The hanging rootogram: how often each count occurs, against how often a model expects it."""

from collections.abc import Iterator

import numpy as np

from core.models.assumptions import counts
from core.models.fit import Fit
from core.report.figures import Axis, Bars, Figure, Line, Rule


def rootogram(fit: Fit) -> Iterator[Figure]:
    if found := counts.frequencies(fit):
        x, expected = np.asarray(found.counts, dtype=np.float64), np.sqrt(found.expected)
        bars = Bars(x, expected - np.sqrt(found.observed), expected, name="Observed")
        yield Figure(
            "rootogram",
            "Rootogram",
            Axis(fit.design.outcome_name),
            Axis("√rows"),
            [bars, Line(x, expected, name="Expected"), Rule("y", 0.0)],
            help="Each bar hangs from the number of rows that the model expects to have this "
            "count. One that passes zero is commoner than expected; one that stops short, rarer.",
        )
