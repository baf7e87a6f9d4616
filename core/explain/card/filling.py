"""What a model's card says."""

from collections.abc import Iterable, Iterator

import numpy as np
from msgspec import structs

from core.data.dataset import Kind
from core.data.fingerprint import fingerprint
from core.data.source import ColumnOptions
from core.data.steps import behind
from core.errors import UserError
from core.explain.card.keeping import kept, kept_notice
from core.explain.classification.decision import decide_for
from core.explain.classification.risks import in_sample
from core.explain.filling import filling_sentences
from core.explain.method import method
from core.explain.reported import references_of
from core.explain.sample import rows_used
from core.explain.selection import selection_sentence
from core.explain.validation.deciding import decision_of
from core.explain.write_up import preparation
from core.formula.syntax import column_names
from core.formula.two_parts import whole_formula
from core.models.design.cases import level_totals
from core.models.fit import Fit
from core.models.predicting.columns import needed_columns
from core.models.scoring.freezing import inputs
from core.models.scoring.frozen import Card, Chapter, Fact, KeptTable
from core.options import Model
from core.project.outstanding import outstanding_notices
from core.project.record import spoken_time
from core.report.blocks import Format, Notice, Section
from core.report.formatting import counted, fixed, listed, number, paragraph
from core.study import Study
from core.version import VERSION
from core.views import views_of

INTENDED_USE = {  # by field of CardOptions: the topic, and the question that it answers
    "purpose": ("Purpose", "What decision is it for, and about whom?"),
    "horizon": ("Horizon", "When is the prediction made, and how far ahead does it look?"),
    "limits": ("Limits", "For whom, and for what, must it not be used?"),
    "overriding": ("Who may override it", "Who may act against it, and how is that recorded?"),
}
_FEW_GROUPS = 20
_SAID_ELSEWHERE = ("rows_dropped", "values_filled", "test_set")
_TABS_WITH_NOTICES = ("Results", "Diagnostics")


def card_of(model: Model, study: Study, *, validated: bool = True) -> Card:
    fit = study.fit(model.spec)
    written = ((topic, getattr(model.card, field)) for field, (topic, _) in INTENDED_USE.items())
    unchecked = (Fact("", "It was frozen without validation."),)
    notices = tuple(map(kept_notice, _open_notices(model, study)))
    return (
        Chapter(
            "Intended use", tuple(Fact(t, text.strip() or "Not stated.") for t, text in written)
        ),
        Chapter("Data", tuple(_data(fit, study))),
        Chapter("Model", tuple(_model(model, fit, study, validated))),
        Chapter("Validation", tuple(_validation(model, study)) if validated else unchecked),
        Chapter("Open notices", notices or (Fact("", "None."),)),
    )


def threshold_of(model: Model, study: Study, *, validated: bool = True) -> float | None:
    """A rule such as a capacity is applied to out-of-fold predictions, where there are any."""
    fit = study.fit(model.spec)
    if not fit.family.takes_event:
        return None
    needs_predictions = model.classification.rule not in ("threshold", "costs")
    decision = decision_of(model, study) if validated and needs_predictions else None
    return (decision or decide_for(in_sample(fit), model, study.data)).threshold


def _data(fit: Fit, study: Study) -> Iterator[Fact]:
    source, sample = study.recipe.source, fit.design.sample
    size = f"{counted(source.data.row_count, 'row')}, {counted(len(source.data.names), 'column')}"
    yield Fact("Source", f"“{source.name}”, {size}.")
    yield Fact("Fingerprint", fingerprint(source.data), "")
    yield Fact("Outcome", _outcome(fit, study))
    yield Fact("Rows", rows_used(sample), f"{len(sample):,} of {sample.total:,} rows are used.")
    steps = preparation(study)
    # Not those behind groups and clusters, whose steps can name people.
    read = [*needed_columns(fit), *column_names(fit.design.outcome.learnt)]
    replayed = [item.step.description for item in behind(study.prepared.learnt, read)]
    own = source.lasting_options.columns
    needed = inputs(study.prepared.learnt, read)
    steps[:0] = _read_as(own)
    replayed[:0] = _read_as(each for each in own if each.name in needed)
    yield Fact("Preparation", _one_by_one(steps), _one_by_one(replayed))
    if sentences := filling_sentences(fit.design):
        yield Fact("Gaps", sentences)


def _read_as(columns: Iterable[ColumnOptions]) -> Iterator[str]:
    """The choices made on opening the file, which prepare it as much as any step."""
    for each in columns:
        if each.missing:
            yield f"Count {listed(each.missing)} as missing in {each.name}"
        if each.merge_case:
            yield f"Merge the spellings of each level of {each.name}"


def _one_by_one(steps: list[str]) -> str:
    return f"{'; '.join(steps)}." if steps else "None."


def _outcome(fit: Fit, study: Study) -> str:
    design, outcome = fit.design, fit.design.outcome
    mean = float(np.average(design.y, weights=design.weights))
    text = f"“{design.outcome_name}”, whose mean is {number(mean)}."
    if outcome.event is not None:
        text = (
            f"“{design.outcome_name}” = “{outcome.event}” is the event, against “{outcome.other}”. "
            f"It happened in {fixed(mean, Format.PERCENT)} of the rows used."
        )
    if outcome.levels:
        totals = level_totals(design)
        shares = (fixed(total / totals.sum(), Format.PERCENT) for total in totals)
        each = (f"“{level}” ({share})" for level, share in zip(outcome.levels, shares, strict=True))
        text = f"“{design.outcome_name}”, with the levels {listed(each, len(totals))}."
    names = column_names(outcome.learnt)
    labels = [f"“{name}” is labelled “{x}”." for name in names if (x := study.data[name].label)]
    made = [item.step.description for item in behind(study.prepared.learnt, names)]
    return " ".join([text, *labels, *([f"It is made by: {_one_by_one(made)}"] if made else [])])


def _model(model: Model, fit: Fit, study: Study, validated: bool) -> Iterator[Fact]:
    yield Fact("Formula", whole_formula(fit.spec))
    sentences = (method(fit), selection_sentence(fit), references_of(fit))
    yield Fact("Method", paragraph(*sentences))
    try:
        threshold = threshold_of(model, study, validated=validated)
    except UserError as error:
        yield Fact("Threshold", error.message, "")
    else:
        if threshold is not None:
            yield Fact("Threshold", threshold_words(threshold))
    yield Fact("Software", f"Fitbench {VERSION}.")


def threshold_words(threshold: float) -> str:
    if threshold <= 1:
        return f"A case is flagged at a probability of {number(threshold, 3)} or more."
    return "No case is flagged."


def _validation(model: Model, study: Study) -> Iterator[Fact | KeptTable]:
    tab = study.tab(next(view for view in views_of(model) if view.name == "validate"))
    for item in kept(block for block in tab.blocks if not isinstance(block, Section)):
        if isinstance(item, KeptTable) and item.name.endswith("subgroups"):
            item = structs.replace(item, shareable=_has_anonymous_groups(model, study))
        yield item
    yield from (kept_notice(x) for x in tab.find(Notice) if x.code not in _SAID_ELSEWHERE)
    times = [spoken_time(look.when) for look in study.record.looks]
    looks = f"{len(times):,} in this project, on {listed(times, 20)}." if times else "None."
    yield Fact("Looks at the test set", looks)


def _has_anonymous_groups(model: Model, study: Study) -> bool:
    """Bands of numbers end at cells' values, and a column of clusters may name people."""
    name, spec = model.validation.by, model.spec
    groups = column_names(*(expr for grouping in spec.main.groupings for expr in grouping.by))
    if name is None or name in (spec.errors.cluster, spec.folds.column, spec.series, *groups):
        return False
    return study.data[name].kind is Kind.CATEGORICAL and len(study.data[name].levels) <= _FEW_GROUPS


def _open_notices(model: Model, study: Study) -> list[Notice]:
    found = outstanding_notices(study.recipe, study.data)
    found += [Notice("step_skipped", why) for why in study.prepared.problems.values()]
    for view in views_of(model):
        if view.title in _TABS_WITH_NOTICES:
            found += study.tab(view).find(Notice)
    serious = (notice for notice in found if notice.severity in ("warning", "error"))
    return list({notice.message: notice for notice in serious}.values())
