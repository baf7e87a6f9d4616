"""The verdicts on a mixed model: those on any model's rows, and those on its groups."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import scipy

from core.analyses.diagnostics.verdicts import ranked, verdicts
from core.analyses.diagnostics.verdicts.remedies import short
from core.data.dataset import Dataset
from core.formula.syntax import spoken
from core.models.assumptions.probe import ALARM_P
from core.models.mixed.fit import MixedFit
from core.models.mixed.modes import effects_of, standardised
from core.models.mixed.notices import variance_notices
from core.models.mixed.slopes import missed_slopes
from core.models.spec import ModelSpec
from core.report.blocks import Format, Notice
from core.report.controls import Button
from core.report.formatting import fixed, number, p_value, quoted

_MOST_OFFERED = 3


def mixed_verdicts(fit: MixedFit, data: Dataset) -> list[Notice]:
    shared = [
        replace(notice, remedies=list(filter(_keeps_groups, notice.remedies)))
        for notice in verdicts(fit, data)
    ]
    return ranked(fit, [*variance_notices(fit), *_slopes(fit), *shared, *_outlying_groups(fit)])


def _keeps_groups(remedy: Button) -> bool:
    return not isinstance(remedy.action, ModelSpec) or bool(remedy.action.main.groupings)


def _slopes(fit: MixedFit) -> Iterator[Notice]:
    if not (tried := missed_slopes(fit)):
        return
    alarming = [each for each in tried if each.alarming]
    first = (alarming or tried)[0]
    name, groups = spoken(first.variable), first.groups.title
    if not alarming:
        message = (
            f"No further slope clearly differs between groups. The nearest is that of “{name}” "
            f"between groups of “{groups}” ({p_value(first.p_value)})."
        )
        yield Notice("slopes", message, "good", title="Common slopes")
        return
    yield Notice(
        "slopes",
        f"The slope of “{name}” differs between groups of “{groups}” ({p_value(first.p_value)}), "
        "and the model gives them all the same. Its standard error is then too small, by a factor "
        f"of about {number(first.inflation, 2)}.",
        "warning",
        [
            Button(
                f"Let {short(spoken(each.variable))} vary by {short(each.groups.title)}", each.spec
            )
            for each in alarming[:_MOST_OFFERED]
        ],
        "A slope differs between groups",
    )


def _outlying_groups(fit: MixedFit) -> Iterator[Notice]:
    scored = [(x, abs(standardised(fit, x))) for x in effects_of(fit) if x.varies]
    if not (
        scored := [(x, np.nan_to_num(sizes)) for x, sizes in scored if np.isfinite(sizes).any()]
    ):
        return
    effect, sizes = max(scored, key=lambda pair: pair[1].max())
    groups, top = effect.random.groups, int(sizes.argmax())
    evidence = (
        f"“{groups.names[top]}” of “{groups.title}” is {fixed(sizes[top], Format.STATISTIC)} SDs "
        f"from the average in {effect.spoken}"
    )
    far = sizes > -scipy.special.ndtri(ALARM_P / sum(len(each) for _, each in scored))
    if not far.any():
        message = f"No group stands apart. The farthest: {evidence}."
        yield Notice("groups", message, "good", title="Groups")
        return
    others = [groups.names[at] for at in np.flatnonzero(far).tolist() if at != top]
    also = f" {quoted(others)} also stand{'s' * (len(others) == 1)} apart." if others else ""
    yield Notice(
        "groups",
        f"{evidence}, further than normal effects reach.{also} That inflates the variance between "
        "groups. Check for a slip or a missing predictor, then try “With and without” above the "
        "grid.",
        "warning",
        [fit.design.sample.showing(far[groups.codes], "Select their rows")],
        "Some groups stand apart" if others else "One group stands apart",
    )
