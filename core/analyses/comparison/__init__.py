"""Models side by side, on the rows that all of them can use."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from core.analyses.comparison.journal import in_full, shared_ratio, side_by_side
from core.analyses.comparison.lineup import MOST_MODELS, Member, chosen_entries, lineup
from core.analyses.comparison.movement import movement
from core.analyses.comparison.ranking import Ranking
from core.analyses.comparison.shared_errors import SharedErrors
from core.analyses.comparison.validated import cross_validated
from core.explain.counts import overdispersion
from core.explain.degenerate import degeneracies
from core.explain.errors import error_notices
from core.models.inference.likelihood_ratio import parameter_count
from core.options import Comparison, Model
from core.report.blocks import Block, Notice, Section
from core.report.controls import Button, Choices, Control, Controls, NewAnalysis, Toggle
from core.report.formatting import counted, listed, percent, quoted
from core.study import Study

_WORRYING_SHARE = 0.1


def _answer(analysis: Comparison, study: Study) -> Iterator[Block]:
    members, failures = lineup(analysis, study)
    if len(study.related) > 1:
        yield _controls(analysis, study, members)
    if len(chosen_entries(analysis, study)) > MOST_MODELS:
        yield Notice("too_many_models", f"Only the first {MOST_MODELS} models are compared.")
    for name, error in failures:
        unfinished, title = error.severity == "info", f"{name} is left out"
        yield Notice(
            "model_left_out", error.message, "info" if unfinished else "warning", title=title
        )
    if len(members) < 2:
        yield _what_next(analysis, study, members)
        return
    ranking = Ranking(members)
    yield from _rows_lost(members)
    yield from _likelihoods(members)
    yield from ranking.notices()
    yield from _doubts(members)
    yield from SharedErrors(chosen_entries(analysis, study)).notices()
    yield from ranking.answer()
    yield side_by_side(members, analysis, ranking)
    yield from movement(members)


def _tests(analysis: Comparison, study: Study) -> Iterator[Block]:
    if len(members := lineup(analysis, study).members) > 1:
        yield Ranking(members).table()


def _validated(analysis: Comparison, study: Study) -> Iterator[Block]:
    if len(members := lineup(analysis, study).members) > 1:
        yield from cross_validated(members, analysis, study)
        yield Section("Every coefficient, in full", [in_full(members, analysis)])


def status(analysis: Comparison, study: Study) -> str:
    if len(members := lineup(analysis, study).members) < 2:
        return ""
    rows = counted(study.data.row_count, "row")
    used = f"{members[0].fit.n:,} of " * (members[0].fit.n < study.data.row_count)
    return f"{len(members)} models on the same {used}{rows}"


def _controls(analysis: Comparison, study: Study, members: Sequence[Member]) -> Controls:
    def choosing(ids: tuple[str, ...]) -> Comparison:
        everything = len(ids) == len(study.related)  # so that later models join in
        return replace(analysis, models=() if everything else tuple(map(int, ids)))

    controls: list[Control] = [
        Choices(
            "Models",
            {f"{entry.id}": entry.name for entry in study.related},
            [f"{entry.id}" for entry in chosen_entries(analysis, study)],
            choosing,
            help="Which models stand side by side.",
        )
    ]
    if len(members) > 1:
        controls.extend(SharedErrors(chosen_entries(analysis, study)).choice())
        controls.append(
            Toggle(
                "Stars",
                analysis.stars,
                lambda on: replace(analysis, stars=on),
                help="Marks each estimate whose p is below 0.05, 0.01 or 0.001.",
            )
        )
    if len(members) > 1 and not shared_ratio(members):
        label = f"{percent(analysis.level)} confidence intervals"
        help = "In place of the standard errors."
        controls.append(
            Toggle(label, analysis.limits, lambda on: replace(analysis, limits=on), help)
        )
    return Controls(controls, "comparison")


def _what_next(analysis: Comparison, study: Study, members: Sequence[Member]) -> Notice:
    message = "A comparison needs two models."
    if len(chosen_entries(analysis, study)) < len(study.related):
        button = Button("Compare all models", replace(analysis, models=()))
    elif members:
        name = members[0].name
        message += f" Copy {name}, add or change a predictor, and come back to this tab."
        button = Button(f"Copy {name}", NewAnalysis(members[0].model))
    else:
        message += " Build them, and come back to this tab."
        button = Button("New model", NewAnalysis(Model()))
    return Notice("too_few_models", message, "info", [button])


def _doubts(members: Sequence[Member]) -> Iterator[Notice]:
    """What undermines the tests here. The remedies are on each model's own tab."""
    largest = max(parameter_count(member.fit) for member in members)
    found: dict[str, tuple[Notice, list[str]]] = {}
    for member in members:
        fit = member.fit
        # A smaller model may be overdispersed only for want of the other's terms.
        spread = overdispersion(fit) if parameter_count(fit) == largest else None
        separated = (notice for notice in degeneracies(fit) if notice.code == "separation")
        for notice in filter(None, (*separated, spread, *error_notices(fit))):
            found.setdefault(notice.message, (notice, []))[1].append(member.name)
    for notice, names in found.values():
        yield Notice(notice.code, notice.message, notice.severity, title=listed(names))


def _likelihoods(members: Sequence[Member]) -> Iterator[Notice]:
    if refitted := [member.name for member in members if member.left_reml]:
        yield Notice(
            "refitted_by_ml",
            f"{listed(refitted)} {'is' if len(refitted) == 1 else 'are'} refitted by maximum "
            "likelihood here, since REML compares only mixed models with the same fixed effects. "
            "Estimates can differ a little from those on a model’s own tab.",
            "info",
        )


def _rows_lost(members: Sequence[Member]) -> Iterator[Notice]:
    n = members[0].fit.n
    if not (losers := [member for member in members if member.alone.n > n]):
        return
    gaps = dict.fromkeys(name for m in members for name in m.alone.design.sample.missing)
    columns = [
        name for name in gaps if not all(name in m.alone.design.sample.missing for m in losers)
    ]
    losses = listed(f"{m.name} loses {counted(m.alone.n - n, 'row')}" for m in losers)
    cause = f", for missing values in {quoted(columns)}" if columns else ""
    many = any(m.alone.n - n > _WORRYING_SHARE * m.alone.n for m in losers)
    yield Notice(
        "rows_dropped",
        f"The models are refitted on the {counted(n, 'row')} that all can use, so they can differ "
        f"from their own tabs: {losses}{cause}.",
        "warning" if many else "info",
    )


PARTS = (_answer, _tests, _validated)
