"""Notices for a model with a part for zeros whose estimates run to a limit, or do not exist."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from msgspec import structs

from core.arrays import Floats, Mask
from core.cache import remembered
from core.explain.counts import overdispersion
from core.explain.degenerate import degeneracies, redundancies
from core.explain.errors import error_notices
from core.formula.terms import term_label
from core.models.joint import PartFit
from core.models.zeros.fit import ZerosFit
from core.models.zeros.remedies import other_kind, without_zero_part
from core.report.blocks import Notice
from core.report.controls import Button
from core.report.formatting import counted, quoted

_ADRIFT = 1e4  # the variance of a row's linear predictor, beyond which the data do not hold it
_NO_EXCESS = "has no more zeros than the count part expects"


@degeneracies.register
def _degeneracies(fit: ZerosFit) -> Iterator[Notice]:
    yield from limit_notices(fit)
    counts = (
        "count part, which uses only the rows above zero" if fit.kind.truncated else "count part"
    )
    for name, part in ((counts, fit.count_part), ("zero part", fit.zero_part)):
        for notice in redundancies(part):
            yield replace(notice, message=f"In the {name}, {notice.message}")
    yield from spread_notices(fit)
    yield from error_notices(fit)


def inflation_vanishes(fit: ZerosFit) -> bool:
    if fit.kind.truncated or not fit.zero_part.unbounded.any():
        return False
    return bool(fit.linear[1].max() < 0 and _adrift(fit.zero_part).all())


def theta_vanishes(fit: ZerosFit) -> bool:
    theta = fit.distribution.theta
    return theta is not None and theta < 1 and bool(fit.maximum.unbounded[-1])


@remembered
def limit_notices(fit: ZerosFit) -> list[Notice]:
    """For the coefficients that have no finite estimate."""
    name, found = f"“{fit.design.outcome_name}”", []
    if theta_vanishes(fit):
        message = (
            f"Above zero, {name} has so many ones and so long a tail that theta goes to nothing. "
            "Neither it nor the count part's intercept has an estimate; the rest are still given."
        )
        remedies = [without_zero_part(fit.design)]
        found.append(Notice("theta_zero", message, "warning", remedies, "Theta goes to zero"))
    if fit.count_part.unbounded[theta_vanishes(fit) :].any():
        low = "is never above 1" if fit.kind.truncated else "is always 0"
        root = fit.count_part.solution.root.copy()
        root[0] -= fit.maximum.root[-1] * theta_vanishes(fit)  # then they sink together
        rows = _adrift(fit.count_part, root)
        rows &= fit.design.y <= fit.kind.truncated
        found.append(_separation(fit.count_part, "count", {low: rows}))
    if inflation_vanishes(fit):
        message = (
            f"{name} has no more zeros than a plain {fit.family.in_words} model expects, so the "
            "chance of an excess zero goes to nothing. The zero part has no estimates, and the "
            "count part is that plain model."
        )
        remedies = [without_zero_part(fit.design), other_kind(fit.design)]
        found.append(Notice("no_inflation", message, "warning", remedies, "No excess zeros"))
    elif fit.zero_part.unbounded.any():
        rows, zero = _adrift(fit.zero_part), fit.design.y == 0
        if fit.kind.truncated:
            findings = {"is always 0": rows & zero, "is never 0": rows & ~zero}
        else:
            always = rows & ((fit.linear[1] > 0) | zero[rows].all())
            findings = {"is always 0": always, _NO_EXCESS: rows & ~always}
        found.append(_separation(fit.zero_part, "zero", findings))
    return found


def spread_notices(fit: ZerosFit) -> Iterator[Notice]:
    if fit.distribution.theta == np.inf:
        yield Notice(
            "theta_infinite",
            f"Apart from its zeros, “{fit.design.outcome_name}” varies no more than a Poisson "
            "allows, so theta is infinite and these are the estimates of the Poisson version.",
            "info",
            [Button("Use Poisson", structs.replace(fit.asked, family="poisson"))],
            "No overdispersion",
        )
    if notice := overdispersion(fit):
        remedy = Button("Use negative binomial", structs.replace(fit.asked, family="negbin"))
        yield replace(notice, message=f"Above zero, {notice.message}", remedies=[remedy])


def _adrift(part: PartFit, root: Floats | None = None) -> Mask:
    """The rows whose predictor runs away with the coefficients that have no estimate."""
    variances = part.design.matrix.variances(part.solution.root if root is None else root)
    unit = 1.0 if part.design.weights is None else float(part.design.weights.mean())
    return variances * unit > _ADRIFT


def _separation(part: PartFit, title: str, findings: dict[str, Mask]) -> Notice:
    lost = [part.parameters[column] for column in np.flatnonzero(part.unbounded)]
    terms = list(dict.fromkeys(part.spec.main.terms[p.term] for p in lost if p.term is not None))
    facts = " and ".join(
        f"{finding} in {counted(int(rows.sum()), 'row')}"
        for finding, rows in findings.items()
        if rows.any()
    )
    message = (
        f"“{part.design.outcome_name}” {facts or 'is predicted perfectly in some rows'} that "
        f"{quoted(map(term_label, terms)) or 'the model'} can single out. The {title} part has no "
        f"finite estimate for {quoted(p.label for p in lost)}; the rest are still given."
    )
    remedies = [
        Button(f"Remove {term_label(term)} from the {title} part", part.design.removing(term))
        for term in terms[:2]
    ]
    if (rows := np.logical_or.reduce(list(findings.values()))).any():
        remedies.append(part.design.sample.showing(rows))
    return Notice("separation", message, "warning", remedies, f"Separation in the {title} part")
