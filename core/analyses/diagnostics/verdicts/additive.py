"""Verdicts on an additive model's curves."""

import numpy as np

from core.analyses.diagnostics.verdicts import ranked, verdicts
from core.analyses.diagnostics.verdicts.collinearity import HIGH_INFLATION
from core.analyses.diagnostics.verdicts.remedies import short, short_removal
from core.data.dataset import Dataset
from core.formula.syntax import Number, call, spoken
from core.models import editing
from core.models.additive.checks import overlaps, rooms
from core.models.additive.fit import AdditiveFit
from core.models.assumptions.collinearity import inflation
from core.report.blocks import Format, Notice
from core.report.controls import Button
from core.report.formatting import fixed, p_value, quoted

HIGH_CONCURVITY = 1 - 1 / HIGH_INFLATION
_MOST_REMEDIES = 3


def additive_verdicts(fit: AdditiveFit, data: Dataset) -> list[Notice]:
    """Concurvity speaks for collinearity, unless terms that are no curves overlap."""
    if fit.separation:
        return verdicts(fit, data)
    smooth = {curve.term for curve in fit.curves}
    apart = all(
        each.per_column < HIGH_INFLATION
        for term, each in enumerate(inflation(fit))
        if term not in smooth
    )
    usual = [each for each in verdicts(fit, data) if not (apart and each.code == "collinearity")]
    # Too few knots would fail most other checks, but overdispersion can fail this one.
    found = [each for each in (_basis(fit), *usual, _concurvity(fit)) if each]
    return ranked(fit, sorted(found, key=lambda each: each.code != "overdispersion"))


def _basis(fit: AdditiveFit) -> Notice | None:
    pairs = zip(fit.curves, rooms(fit), strict=True)
    tried = [(curve, room.bend, room.knots) for curve, room in pairs if room.bend]
    if not tried:
        return None
    tried.sort(key=lambda each: (not each[1].alarming, each[1].p_value, -each[1].share))
    curve, bend, _ = tried[0]
    evidence = (
        f"knots in “{curve.label}” would explain {fixed(bend.net_share, Format.PERCENT)} of the "
        f"residual variation beyond chance ({p_value(bend.p_value)})."
    )
    if not bend.alarming:
        message = f"No gain is both large and clear. The clearest: more {evidence}"
        return Notice("basis", message, "good", title="Enough knots")
    wanted = {
        each.variable.expr: (each.inner, knots)
        for each, found, knots in tried[::-1]
        if found.alarming and knots > len(each.basis.knots)
    }
    remedies = [
        Button(
            f"Use k = {knots} for {short(spoken(inner))}",
            editing.replace_variable(fit.asked, smooth, call("s", inner, Number(knots))),
        )
        for smooth, (inner, knots) in list(wanted.items())[::-1][:_MOST_REMEDIES]
    ]
    advice = (
        "A larger k only sets a higher limit: the data still choose the smoothness."
        if remedies
        else "No larger k is possible. Look for a jump, or a cycle that needs its own term."
    )
    title = "A curve has too few knots"
    return Notice("basis", f"More {evidence} {advice}", "warning", remedies, title)


def _concurvity(fit: AdditiveFit) -> Notice | None:
    terms = fit.spec.main.terms
    if len(terms) < 2:
        return None
    shares = np.nan_to_num([each.observed for each in overlaps(fit)])
    ordered = [fit.curves[at] for at in np.argsort(-shares)]
    evidence = (
        f"The other terms could reproduce {fixed(shares.max(), Format.PERCENT)} of "
        f"“{ordered[0].label}”"
    )
    if not (high := ordered[: np.count_nonzero(shares >= HIGH_CONCURVITY)]):
        message = evidence + ", and less of any other curve" * (len(ordered) > 1)
        return Notice("concurvity", f"{message}.", "good", title="Concurvity")
    if len(high) > 1:
        evidence += f", and most of {quoted(curve.label for curve in high[1:])}"
    message = (
        f"{evidence}. The separate shapes and their tests are uncertain, though predictions are "
        "unharmed. The data cannot show which belongs in the model, and removing a confounder "
        "biases the rest."
    )
    remedies = [
        short_removal(fit, term)
        for term in list(dict.fromkeys(terms[curve.term] for curve in high))[:2]
    ]
    return Notice("concurvity", message, "warning", remedies, "Curves overlap (concurvity)")
