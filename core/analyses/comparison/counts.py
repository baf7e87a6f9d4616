"""The Count models tab: a model's terms under each of the usual distributions for counts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from core.analyses.comparison.lineup import Lineup, Member, lined_up
from core.analyses.comparison.ranking import Ranking
from core.analyses.comparison.validated import LOG_SCORE, folds_note, ranked, validation_notices
from core.errors import UserError
from core.explain.rootogram import rootogram
from core.explain.sample import status
from core.explain.validation.leaks import is_withheld, leak_notices
from core.formula.syntax import PRECEDENCE, Call, Name, call
from core.formula.terms import term_label
from core.models.assumptions.counts import frequencies
from core.models.editing import smooths_as_splines
from core.models.families import FAMILIES
from core.models.family_choice import without_untaken
from core.models.inference.likelihood_ratio import parameter_count
from core.models.spec import ModelSpec, Part, Term, Zeros
from core.models.validation import validated
from core.models.zeros.fit import zero_kind
from core.options import Model
from core.progress import stage
from core.report.blocks import Block, Field, Format, Notice, Table, Text
from core.report.controls import Button, Controls
from core.report.figures import Bars
from core.report.formatting import listed
from core.study import Study

__all__ = ["PARTS", "status"]

_FAMILIES = [each for each in FAMILIES.values() if each.for_counts and each.log_likelihood]


def candidates(model: Model, study: Study) -> list[tuple[str, Model]]:
    """Each keeps as many of the model's options as it can take."""
    asked, fitted = model.spec, study.fit(model.spec).spec
    main = structs.replace(
        asked.main, terms=tuple(term for term in asked.main.terms if term in fitted.main.terms)
    )
    base = structs.replace(
        asked, main=main, link=None, firth=False, penalty=None, selection=None, zeros=None
    )
    base = structs.replace(base, preselected=asked.follows_selection)
    splined = smooths_as_splines(base)  # a part for zeros takes no smooth curve
    terms = sorted(dict.fromkeys([*splined.main.terms, *_sizes(base)]), key=len)
    part = asked.zeros.part if asked.zeros else Part(tuple(terms))

    specs = {family.title: structs.replace(base, family=family.name) for family in _FAMILIES}
    for zeros in (Zeros("inflated", part), Zeros("hurdle", part)):
        for family in _FAMILIES:
            spec = structs.replace(splined, family=family.name, zeros=zeros)
            specs[f"{zero_kind(spec).title} {family.in_words}"] = spec
    return [(name, _holding(model, spec)) for name, spec in specs.items()]


def _sizes(spec: ModelSpec) -> Iterator[Term]:
    """The exposure and offsets as terms. Without them a hurdle could not tell short from long."""
    exposure = [call("log", Name(spec.exposure))] if spec.exposure else []
    return (
        (call("I", each) if isinstance(each, Call) and each.function in PRECEDENCE else each,)
        for each in (*spec.main.offsets, *exposure)
    )


def _holding(model: Model, spec: ModelSpec) -> Model:
    intervals = without_untaken(structs.replace(model, spec=spec)).intervals
    return structs.replace(model, spec=spec, intervals=intervals)


def _lineup(model: Model, study: Study) -> Lineup:
    return lined_up(candidates(model, study), study, errors=False)


def _by_aic(model: Model, study: Study) -> Iterator[Block]:
    members, failures = _lineup(model, study)
    if members:
        ranking = Ranking(members)
        yield Text(" ".join([*ranking.verdict(), _simplest(ranking)]).strip())
        yield _table(members, ranking, model)
        others = (member for member in members if member.model.spec != model.spec)
        yield Controls([Button(f"Use {_in_words(m.name)}", m.model) for m in others], "counts")
    yield from _by_cause(failures, "model_left_out", "No")


def _by_cause(failures: list[tuple[str, UserError]], code: str, lead: str) -> Iterator[Notice]:
    names: dict[str, list[str]] = {}
    for name, error in failures:
        names.setdefault(error.message, []).append(_in_words(name))
    for message, own in names.items():
        yield Notice(code, message, "info", title=f"{lead} {listed(own, 6)}")


def _simplest(ranking: Ranking) -> str:
    if len(ranking.close) < 2:
        return ""
    counts = [parameter_count(member.fit) for member in ranking.close]
    if counts.count(min(counts)) > 1:
        return "Choose by how the zeros arise."
    return f"Of those, {_in_words(ranking.close[counts.index(min(counts))].name)} is the simplest."


def _in_words(name: str) -> str:
    return name if name.startswith("Poisson") else name[0].lower() + name[1:]


def _table(members: Sequence[Member], ranking: Ranking, model: Model) -> Table:
    found = [each for member in members if (each := frequencies(member.fit))]
    names = [m.name + " (this model)" * (m.model.spec == model.spec) for m in members]
    counts = [round(parameter_count(member.fit)) for member in members]
    fields = [
        Field("model", "Model", [member.name for member in members], Format.TEXT, shown=False),
        Field("label", "Model", names, Format.TEXT),
        Field("parameters", "Parameters", counts, Format.COUNT),
        *ranking.criteria_fields(),
        Field("zeros_expected", "Zeros expected", [x.expected[0] for x in found], Format.COUNT),
    ]
    notes = [f"Zeros observed: {found[0].observed[0]:,.0f}, in {members[0].fit.n:,} rows."]
    if zeros := members[-1].model.spec.zeros:
        terms = listed(map(term_label, zeros.part.terms)) or "none"
        notes.append(
            f"Predictors of zeros: {terms}. "
            "Zero inflation suits rows that could never have had a count; a hurdle, a first event "
            "that comes about in another way than later ones. A hurdle always matches the zeros."
        )
        if smooths_as_splines(model.spec) != model.spec:
            notes.append("With a part for zeros, each smooth curve is a spline of fixed df.")
    if model.spec.penalty or model.spec.firth or model.spec.link:
        notes.append("All have the log link, and no penalty.")
    return Table("count_models", f"Models for {members[0].fit.design.outcome_name}", fields, notes)


def _rootograms(model: Model, study: Study) -> Iterator[Block]:
    """On one scale, so that their gaps can be compared."""
    if not study.figures:
        return
    figures = [
        replace(figure, name=f"rootogram_{place}", title=member.name)
        for place, member in enumerate(_lineup(model, study).members, start=1)
        for figure in rootogram(member.fit)
    ]
    bars = [mark for figure in figures for mark in figure.marks if isinstance(mark, Bars)]
    ends = np.concatenate([[0.0], *(np.r_[each.start, each.end] for each in bars)])
    limits = (ends.min() - 0.05 * np.ptp(ends), ends.max() + 0.05 * np.ptp(ends))
    if figures:
        yield Text("Rootograms", "heading")
        yield Text(figures[0].help, "caption")
    yield from (replace(figure, y=replace(figure.y, limits=limits)) for figure in figures)


def _out_of_fold(model: Model, study: Study) -> Iterator[Block]:
    """One that fails in some fold costs only its own row."""
    if is_withheld(model, study):
        yield from leak_notices(model, study)
        return
    members, found, failures = _lineup(model, study).members, {}, []
    for done, member in enumerate(members):
        try:
            with stage(done / len(members), (done + 1) / len(members)):
                like = members[0].fit if done else None
                found[member] = validated(member.fit, member.model.spec, study, like)
        except UserError as error:
            failures.append((member.name, error))
    yield from _by_cause(failures, "not_validated", "Not cross-validated:")
    if found:
        yield from validation_notices(dict([*found.items()][:1]), study)
        scored = {member.name: validation.scored for member, validation in found.items()}
        yield from ranked(scored, model.level, [folds_note(found)], LOG_SCORE)


PARTS = (_by_aic, _rootograms, _out_of_fold)
