"""Are the residuals alike in neighbouring rows, or in rows that share a value of some column?"""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import scipy

from core.arrays import Floats, Ints, Rows
from core.data.dataset import Column, Dataset, Kind
from core.formula.evaluate import as_numbers
from core.models.assumptions.probe import ALARM_P, best_of_many, differences
from core.models.fit import Fit
from core.models.residuals import pearson_residuals
from core.stats.sweep import in_parallel

LARGE_SERIAL = 0.2
LARGE_WITHIN_CLUSTERS = 0.05
LEAST_CLUSTERS = 10  # fewer groups belong among the predictors
MOST_COLUMNS = 20
_TRENDING = 0.5


@dataclass(frozen=True)
class Likeness:
    column: str | None  # names the clusters or the order; None for the order of the file
    correlation: float
    p_value: float
    clusters: int = 0  # 0 for neighbours in an order

    @property
    def alarming(self) -> bool:
        large = LARGE_WITHIN_CLUSTERS if self.clusters else LARGE_SERIAL
        return self.correlation >= large and self.p_value < ALARM_P


def likenesses(fit: Fit, data: Dataset) -> list[Likeness]:
    """Of neighbours first, and then within clusters. `data` is the whole table."""
    complete = [
        column
        for column in data.columns
        if not column.missing_count or not column.missing()[fit.design.sample.index].any()
    ]
    dates = [column.name for column in complete if column.kind is Kind.DATE]
    orders = [fit.spec.time] if fit.spec.time else [None, *dates[:1]]
    found = [_in_order(fit, data, name) for name in orders]
    named = fit.spec.errors.cluster if fit.spec.errors.method == "cluster" else None
    used = set(fit.spec.columns)
    spare = [c for c in complete if c.name not in used and _may_name_clusters(c)]
    candidates = ([data[named]] if named else []) + spare[:MOST_COLUMNS]
    found += in_parallel(
        partial(_within, pearson_residuals(fit), fit.design.sample.index), candidates
    )
    tested = [each for each in found if each]
    return [replace(each, p_value=best_of_many(each.p_value, len(tested))) for each in tested]


def autocorrelations(values: Floats, lags: int) -> Floats:
    centred = values - values.mean()
    sums: Floats = np.array([np.dot(centred[lag:], centred[:-lag]) for lag in range(1, lags + 1)])
    return sums / (float(np.dot(centred, centred)) or 1.0)


def _in_order(fit: Fit, data: Dataset, name: str | None) -> Likeness | None:
    index = fit.design.sample.index
    order = np.argsort(data[name].values[index], kind="stable") if name else slice(None)
    if name is None and _is_sorted(fit.design.y):
        return None  # sorting a file by its outcome says nothing of how the rows arose
    values = pearson_residuals(fit)[order]
    values = values - values.mean()
    products = values[1:] * values[:-1]
    if fit.spec.errors.method == "cluster" and fit.spec.errors.cluster:
        clusters = fit.design.in_rows(fit.spec.errors.cluster)[order]
        products = products * (clusters[1:] != clusters[:-1])
    if not products.any():
        return None
    # Two rare events side by side make one huge product, which its own square then discounts.
    total, squares = float(products.sum()), float(np.dot(values, values))
    error = max(math.sqrt(np.dot(products, products)), squares / math.sqrt(fit.n))
    return Likeness(name, total / squares, float(scipy.special.ndtr(-total / error)))


def _is_sorted(values: Floats) -> bool:
    return bool((values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all())


def _may_name_clusters(column: Column) -> bool:
    if column.has_levels:
        return len(column.levels) >= LEAST_CLUSTERS
    first = as_numbers(replace(column, values=column.values[:1000]))
    return not np.any(first > np.floor(first))


def _within(residuals: Floats, rows: Rows, column: Column) -> Likeness | None:
    codes = column.values[rows] if column.has_levels else _ranked_codes(as_numbers(column)[rows])
    groups = differences(residuals, codes)
    if not groups or not LEAST_CLUSTERS <= len(groups.counts) <= len(residuals) / 1.5:
        return None
    correlation = groups.between / (groups.between + groups.within)
    if not column.has_levels and autocorrelations(groups.means, 1)[0] > _TRENDING:
        return None  # an amount that the residuals follow, not a label
    return Likeness(column.name, correlation, groups.p_value, len(groups.counts))


def _ranked_codes(values: Floats) -> Ints:
    """Equal for equal values, and in their order. Small whole numbers need no sorting."""
    if np.ptp(values) <= len(values) and np.array_equal(values, np.rint(values)):
        codes: Ints = (values - values.min()).astype(np.intp)
        return codes
    return np.unique_inverse(values).inverse_indices
