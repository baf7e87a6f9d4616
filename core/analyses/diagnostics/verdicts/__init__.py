"""One verdict for each assumption that has a meaning for the model, with its remedies."""

from collections.abc import Iterable
from dataclasses import replace

from core.analyses.diagnostics.verdicts.collinearity import collinearity
from core.analyses.diagnostics.verdicts.few_values import few_values
from core.analyses.diagnostics.verdicts.independence import independence
from core.analyses.diagnostics.verdicts.influence import influence
from core.analyses.diagnostics.verdicts.remedies import transformation
from core.analyses.diagnostics.verdicts.shape import linearity, normality, variance
from core.data.dataset import Dataset
from core.explain.counts import count_notices, overdispersion
from core.explain.separation import separation_notice
from core.models.fit import Fit
from core.report.blocks import Notice
from core.report.formatting import counted

LEAST_DF = 5
FEW_ROWS = 50
_SEVERITIES = ("error", "warning", "info", "good")


def unchecked(why: str = "There are too few rows") -> Notice:
    return Notice("unchecked", f"{why} to judge.", "info", title="Not checked")


def verdicts(fit: Fit, data: Dataset) -> list[Notice]:
    if separated := separation_notice(fit):
        return [separated]  # the other checks need a fit whose coefficients all exist
    found = [collinearity(fit)]
    if fit.is_perfect or fit.df_residual < LEAST_DF:
        why = "A perfect fit leaves no" if fit.is_perfect else "There are too few"
        found.append(unchecked(f"{why} residuals"))
    else:
        # Overdispersion is the verdict on both the variance and the distribution.
        spread, shape = (None, None) if overdispersion(fit) else (variance(fit), normality(fit))
        checks = [few_values(fit), influence(fit), *count_notices(fit), spread, linearity(fit)]
        found = [*checks, independence(fit, data), shape, *found]
    return ranked(fit, found)


def ranked(fit: Fit, found: Iterable[Notice | None]) -> list[Notice]:
    """The worst first. Among equals, give first whatever would also cause the others."""
    notices = sorted(filter(None, found), key=lambda notice: _SEVERITIES.index(notice.severity))
    return _advising_once(fit, notices)


def _advising_once(fit: Fit, notices: list[Notice]) -> list[Notice]:
    """One transformation often mends several faults. Each keeps its button."""
    if sum(bool(notice.remedies) for notice in notices) < 2:
        return notices
    advice, _ = transformation(fit)
    repeats = [notice for notice in notices if notice.message.endswith(advice)][1:]
    return [
        replace(notice, message=notice.message.removesuffix(advice))
        if notice in repeats
        else notice
        for notice in notices
    ]


def headline(fit: Fit, notices: list[Notice]) -> Notice:
    """One line to stand above the plots: the worst verdict, and its first remedy."""
    worst = notices[0]
    if worst.severity == "good":
        few = f", though {fit.n} rows can hide much" * (fit.n < FEW_ROWS)
        return Notice("headline", f"No problem found in {len(notices)} checks{few}.", "good")
    more = sum(notice.severity == "warning" for notice in notices[1:])
    message = f"See below, with {counted(more, 'more warning')}." if more else "See below."
    title = worst.title or worst.code.replace("_", " ").capitalize()
    remedies = [remedy for remedy in worst.remedies[:1] if worst.severity != "info"]
    return Notice("headline", message, worst.severity, remedies, title)
