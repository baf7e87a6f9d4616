"""The Classification tab: how well a model of events tells them from the other cases."""

import math
from collections.abc import Iterator
from functools import partial

from core.explain.calibration import calibration_figure
from core.explain.classification import figures, tables, wording
from core.explain.classification.controls import dragged_to, threshold_controls
from core.explain.classification.decision import decide_for
from core.explain.classification.risks import in_sample
from core.explain.giveaways import giveaway_notices
from core.explain.sample import status
from core.explain.separation import separation_notice
from core.models.fit import Fit
from core.options import Model
from core.report.blocks import Block, Section, Text
from core.stats.classification.scores import calibration_line
from core.stats.links import LOGIT
from core.study import Study

__all__ = ["PARTS", "status"]

_FLATTERING = (
    "All of this is in-sample: measured on the rows that the model was fitted to. Expect it to do "
    "less well on new cases."
)
_BY_CONSTRUCTION = (
    "In-sample, a logit model’s calibration intercept and slope are 0 and 1 by construction. Only "
    "the shape of the curve says anything."
)


def _at_the_threshold(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    risks = in_sample(fit)
    decision, moved = decide_for(risks, model, study.data), partial(dragged_to, model)
    if separated := separation_notice(fit):
        yield separated
    yield from giveaway_notices(fit.design)
    yield threshold_controls(model, decision, study.data)
    # Whatever changes its height with the threshold goes below the plots, or they would jump.
    if study.figures:
        yield figures.risk_distribution(decision, moved)
        yield figures.roc_plot(decision)
    yield tables.confusion_table(decision, fit.design.sample.spread)
    yield tables.measures_table(decision, model.level)
    yield Text(wording.threshold_reading(decision))


def _overall(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    risks = in_sample(fit)
    decision = decide_for(risks, model, study.data)
    notes = [_BY_CONSTRUCTION] if _is_calibrated_by_construction(fit) else []
    yield tables.quality_table(risks, model.level, *notes)
    yield Text(f"{wording.auc_reading(risks)} {_FLATTERING}")
    if study.figures:
        yield calibration_figure(risks, model.level)
        yield figures.precision_recall_plot(decision)
        benefit = figures.net_benefit_plot(decision, partial(dragged_to, model))
        yield Section("Net benefit at each threshold", [benefit, Text(benefit.help, "caption")])


def _is_calibrated_by_construction(fit: Fit) -> bool:
    main, slope = fit.spec.main, calibration_line(in_sample(fit).forecast)[1]
    plain = fit.link is LOGIT and main.intercept and not (main.offsets or fit.spec.firth)
    return plain and math.isclose(slope, 1, abs_tol=1e-4)


PARTS = (_at_the_threshold, _overall)
