"""Notices for robust standard errors that the data cannot support."""

from collections.abc import Iterator

from core.models.fit import Fit
from core.models.inference.blind_spots import blind_root
from core.models.inference.covariance import covariance
from core.models.residuals import leverage
from core.report.blocks import Notice
from core.report.formatting import counted, row_list

_ENOUGH_CLUSTERS = 30


def error_notices(fit: Fit) -> Iterator[Notice]:
    errors = fit.spec.errors
    if errors.method == "classical" or fit.no_inference or fit.is_perfect:
        return
    count = covariance(fit).clusters
    if count and count < _ENOUGH_CLUSTERS:
        yield Notice(
            "few_clusters",
            f"“{errors.cluster}” has only {counted(count, 'cluster')} in the rows in use. With "
            f"fewer than {_ENOUGH_CLUSTERS}, clustered errors and p-values tend to be too small.",
            title="Few clusters",
        )
    if not blind_root(fit).size:
        return
    if count:
        cause = (
            f"Some coefficients belong to a single cluster of “{errors.cluster}”, as when it is "
            "also a predictor, or only one cluster is treated. Clustered"
        )
    else:
        rows = row_list(fit.design.sample.positions[leverage(fit) == 1])
        cause = (
            f"The model must pass exactly through {rows}, as for a level with a single row. Robust"
        )
    yield Notice(
        "errors_too_small",
        f"{cause} errors would be far too small for whatever rests on that, so its tests and "
        "intervals are left out.",
    )
