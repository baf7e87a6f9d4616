"""The Effects tab: how the fitted outcome varies with each predictor, on their own scales."""

from collections.abc import Iterator

from core.analyses.effects import controls, tables, wording
from core.explain.effects.curves import Curve, Subject
from core.explain.effects.figures import figures
from core.explain.errors import error_notices
from core.explain.predictions import separation_notices
from core.explain.sample import status
from core.options import Model
from core.report.blocks import Block, Notice, Section, Text
from core.study import Study

__all__ = ["PARTS", "status"]

_MOST_SECTIONS = 12


def _pictures(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    yield from (notices := separation_notices(fit))
    subject = Subject(model, fit)
    if not subject.has_effects:
        if not notices:
            yield Notice("no_predictors", "Add a predictor to see its effect.", "info")
        return
    yield from (notice for notice in error_notices(fit) if notice.code == "errors_too_small")
    yield controls.for_the_tab(subject)
    if reading := wording.reading(subject):
        yield Text(reading)
    if study.figures:
        yield from figures(subject)
    yield Text(wording.caption(subject), "caption")


def _numbers(model: Model, study: Study) -> Iterator[Block]:
    subject = Subject(model, study.fit(model.spec))
    if not subject.has_effects:
        return
    if subject.focus:
        yield from _about(subject.curves[0])
        return
    yield from tables.marginal_effects(subject, subject.predictors)
    detailed = [curve for curve in subject.curves if curve.by or curve.predictor.levels]
    for curve in detailed[:_MOST_SECTIONS]:
        kind = "Adjusted means and contrasts" if curve.predictor.levels else "Simple slopes"
        yield Section(f"{kind}: {curve.title}", list(_about(curve)))


def _about(curve: Curve) -> Iterator[Block]:
    subject = curve.subject
    if curve.predictor.levels:
        yield tables.adjusted_means(curve)
        if len(curve.predictor.levels.names) > 1:
            yield controls.for_contrasts(curve)
            yield tables.contrasts(curve)
        return
    if curve.by:
        yield tables.simple_slopes(curve)
    else:
        yield from tables.marginal_effects(subject, [curve.predictor])


PARTS = (_pictures, _numbers)
