"""The Results tab of an ordinal model."""

from collections.abc import Iterator

from core.analyses.results.levels import detail, equation_table, meaning, opening
from core.explain.fields import estimate_fields
from core.explain.ordinal import proportional_verdict
from core.explain.sample import status
from core.explain.separation import UNBOUNDED
from core.models.levels.notices import order_notice
from core.models.ordinal import OrdinalFit, ordinal_fit, slopes, thresholds
from core.options import Model
from core.report.blocks import Block, Field, Format, Table
from core.study import Study

__all__ = ["PARTS", "status"]


def _answer(model: Model, study: Study) -> Iterator[Block]:
    fit = ordinal_fit(study.fit(model.spec))
    yield order_notice(fit)
    yield from opening(model, study)
    if fit.spec.main.terms:
        yield equation_table(fit, slopes(fit), model)


def _thresholds(model: Model, study: Study) -> Iterator[Block]:
    yield _threshold_table(ordinal_fit(study.fit(model.spec)), model.level)


def _caveat(model: Model, study: Study) -> Iterator[Block]:
    verdict = proportional_verdict(ordinal_fit(study.fit(model.spec)))
    if verdict and verdict.severity == "warning":
        yield verdict


def _threshold_table(fit: OrdinalFit, level: float) -> Table:

    about = "Where one level gives way to the next, on the scale of the estimates."
    fields = [
        Field("threshold", "Between", fit.splits, Format.TEXT),
        *estimate_fields(thresholds(fit), level, "Threshold", about, UNBOUNDED),
    ]
    note = (
        f"The {fit.link.name} of the probability of a level or any lower one is its threshold, "
        "less the sum of the terms times their estimates."
    )
    return Table("thresholds", "Thresholds", fields, [note])


PARTS = (_answer, meaning, _thresholds, _caveat, detail)
