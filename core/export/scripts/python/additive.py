"""Additive models have no equivalent in Python."""

from core.data.dataset import Dataset
from core.export.scripts.draft import Draft, NoEquivalent
from core.models.fit import Fit


def write(fit: Fit, data: Dataset, level: float, draft: Draft) -> None:
    raise NoEquivalent("statsmodels does not choose smoothness by REML. Use the R script.")
