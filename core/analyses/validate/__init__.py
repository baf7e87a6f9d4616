"""The Validate tab: how well a model predicts rows that it has not seen, and for whom."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from core.analyses.validate import controls
from core.analyses.validate.final import final_test
from core.arrays import Mask
from core.errors import UserError
from core.explain.classification import figures, tables, wording
from core.explain.classification.controls import dragged_to, threshold_controls
from core.explain.giveaways import giveaway_notices
from core.explain.sample import dropped_and_filled, status
from core.explain.validation.deciding import decision_of
from core.explain.validation.figures import performance_figures
from core.explain.validation.leaks import is_withheld, leak_notices
from core.explain.validation.levels import confusion_table
from core.explain.validation.subgroups import group_measures, proxy_blocks, subgroup_blocks
from core.explain.validation.tables import (
    gap_notices,
    performance_reading,
    performance_table,
    record_table,
    wild_notices,
)
from core.models.fit import Fit
from core.models.kinds import words_for
from core.models.validation import Validation, validation_of
from core.options import Model
from core.report.blocks import Block, Notice, Section, Text
from core.report.formatting import counted
from core.study import Study
from core.views import Part

__all__ = ["PARTS", "status"]


def _design(model: Model, study: Study) -> Iterator[Block]:
    yield controls.fold_controls(model, study.data)


def _performance(model: Model, study: Study) -> Iterator[Block]:
    fit, found = study.fit(model.spec), validation_of(model.spec, study)
    scored, training, decision = found.scored, found.training, decision_of(model, study)
    yield from dropped_and_filled(fit.design)
    yield from leak_notices(model, study)
    if is_withheld(model, study):
        return
    yield from gap_notices(found.gaps, study.data.row_count)
    yield from wild_notices(scored)
    yield from _one_sided_folds(found)
    yield performance_table(scored, model.level, training, notes=[_method(found, fit)])
    yield Text(performance_reading(scored, training, model.level))
    if study.figures:
        yield from performance_figures(scored, model.level, decision)
    if scored.levels:
        yield confusion_table(scored, study.data.row_count)
    if decision is None:
        yield record_table(scored, model.level, None, "validation")


def _threshold(model: Model, study: Study) -> Iterator[Block]:
    if (decision := decision_of(model, study)) is None:
        return
    scored, model = validation_of(model.spec, study).scored, controls.wanted(model)

    def spread(chosen: Mask) -> Mask:
        rows = np.zeros(study.data.row_count, dtype=np.bool_)
        rows[scored.rows[chosen.reshape(-1, len(scored)).any(axis=0)]] = True
        return rows

    yield Text("Threshold", "heading")
    yield threshold_controls(model, decision, study.data)
    if study.figures and decision.risks.ranked.has_both:
        yield figures.risk_distribution(decision, partial(dragged_to, model))
        yield figures.net_benefit_plot(decision, partial(dragged_to, model))
    yield record_table(scored, model.level, decision, "validation")
    yield Text(wording.threshold_reading(decision))
    quality = tables.quality_table(decision.risks, model.level)
    detail = [field for field in quality.fields if field.key.startswith(("average", "calibr"))]
    yield Section(
        "Confusion table and calibration slope",
        [tables.confusion_table(decision, spread), replace(quality, fields=detail)],
    )


def _subgroups(model: Model, study: Study) -> Iterator[Block]:
    scored, decision = validation_of(model.spec, study).scored, decision_of(model, study)
    threshold, options = decision.threshold if decision else None, model.validation
    if options.by is not None or study.figures:
        yield Text("Subgroups", "heading")
    shown = group_measures(scored, threshold)
    yield controls.subgroup_controls(controls.wanted(model), study.data, shown)
    if options.by is None:
        return
    if options.by not in study.data and study.figures:
        yield Notice("no_such_column", f"There is no column named “{options.by}”. Choose another.")
        return
    column = study.data[options.by]
    yield from subgroup_blocks(
        scored, column, model.level, threshold, figures=study.figures, plotted=options.measure
    )
    design = study.fit(model.spec).design
    yield from proxy_blocks(scored, column, [design.data[n] for n in design.spec.predictors])


def _method(found: Validation, fit: Fit) -> str:
    scored = found.scored
    words = f"{found.division.description}. Each is prepared and fitted on its training rows alone."
    if (penalty := fit.asked.penalty) and penalty.strength is not None:
        words += " Lambda is given: if these rows helped to choose it, they flatter it a little."
    elif penalty:
        words += " That includes the choice of lambda."
    if (untested := fit.n - len(scored)) > 0:
        words += f" The earliest {counted(untested, 'row')} only train, and are not tested."
    if note := words_for(fit.spec).on_validation:
        words += f" {note}"
    if scored.clusters is not None:
        words += " The intervals allow for related rows."
    if scored.weights is not None:
        words += " Rows are weighted as in the model."
    return words


def _one_sided_folds(found: Validation) -> Iterator[Notice]:
    if found.one_sided:
        yield Notice(
            "fold_without_events",
            f"{counted(found.one_sided, 'fold has', 'folds have')} only one of the two outcomes to "
            "be tested on. All rows still count, since the measures pool the folds.",
            "info",
        )


def _if_validated(part: Part, *, explaining: bool = False) -> Part:
    """A failure goes under the controls, which would otherwise be lost with the rest of the tab."""

    def guarded(model: Model, study: Study) -> Iterator[Block]:
        try:
            validation_of(model.spec, study)
        except UserError as error:
            if explaining:
                yield Notice("not_validated", error.message, error.severity, error.remedies)
                with suppress(UserError):  # a leak can be so complete that no fold has estimates
                    yield from giveaway_notices(study.fit(model.spec).design)
            return
        yield from part(model, study)

    return guarded


def _unless_withheld(part: Part) -> Part:
    return lambda model, study: () if is_withheld(model, study) else part(model, study)


PARTS = (
    _design,
    _if_validated(_performance, explaining=True),
    *(_if_validated(_unless_withheld(part)) for part in (_threshold, _subgroups)),
    _if_validated(final_test),
)
