"""Ridge, lasso and elastic-net models have no equivalent in Python."""

from core.data.dataset import Dataset
from core.export.scripts.draft import Draft, NoEquivalent
from core.models.fit import Fit


def write(fit: Fit, data: Dataset, level: float, draft: Draft) -> None:
    raise NoEquivalent("statsmodels only approximates a penalised fit. Use the R script.")
