"""Notices for robust standard errors that the data cannot support."""

from collections.abc import Iterator

from core.formula.syntax import column_names
from core.models.fit import Fit
from core.models.inference.covariance import covariance
from core.models.residuals import leverage
from core.report.blocks import Notice
from core.report.formatting import counted, row_list

_ENOUGH_CLUSTERS = 30


def error_notices(fit: Fit) -> Iterator[Notice]:
    errors = fit.spec.errors
    if errors.method == "classical" or fit.no_inference or fit.is_perfect:
        return
    if errors.method in ("HC0", "HC1") and (alone := leverage(fit) == 1).any():
        rows = row_list(fit.design.sample.positions[alone])
        yield Notice(
            "errors_too_small",
            f"The model must pass exactly through {rows}, as for a level with a single row. A "
            f"coefficient that rests on such a row gets an {errors.method} error that is far too "
            "small: disregard its test, or merge the level with another.",
        )
    if errors.method != "cluster":
        return
    if (count := covariance(fit).clusters) and count < _ENOUGH_CLUSTERS:
        yield Notice(
            "few_clusters",
            f"“{errors.cluster}” has only {counted(count, 'cluster')} in the rows in use. With "
            f"fewer than {_ENOUGH_CLUSTERS}, clustered errors and p-values tend to be too small.",
            title="Few clusters",
        )
    if any(column_names(f.expr) == (errors.cluster,) for f in fit.design.blueprint.factors):
        yield Notice(
            "errors_too_small",
            f"“{errors.cluster}” is both a predictor and the clusters. Each of its coefficients "
            "rests on a single cluster, so disregard their errors and tests.",
        )
