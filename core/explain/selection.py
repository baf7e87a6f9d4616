"""What term selection chose, and how it got there."""

import math
from collections.abc import Iterator
from itertools import pairwise

from msgspec import structs

from core.explain.after_selection import CAVEAT, CODE
from core.explain.degenerate import PERFECT_FIT
from core.formula.terms import term_label, term_name
from core.models.editing import with_part
from core.models.fit import Fit
from core.models.selection.judges import SHORTLIST
from core.models.selection.record import Search, Tried
from core.models.spec import ModelSpec, Term
from core.report.blocks import Absent, Block, Cell, Field, Format, Notice, Section, Table
from core.report.controls import Button
from core.report.formatting import counted, listed

_SEARCHES = {
    "stepwise": "Stepwise selection",
    "forward": "Forward selection",
    "backward": "Backward elimination",
    "subsets": "A search of all subsets",
}
_MOST_NAMED = 12


def selection_sentence(fit: Fit) -> str:
    if (search := fit.design.search) is None or (selection := fit.asked.selection) is None:
        return "The terms come from an earlier search of the same rows." * fit.asked.preselected
    how, kept = f"{_SEARCHES[selection.search]} by {selection.criterion.upper()}", search.chosen
    candidates = counted(len(fit.asked.main.terms), "term")
    if not kept.terms:
        return f"{how} kept none of {candidates}: only the intercept is left."
    if not (dropped := [term for term in fit.asked.main.terms if term not in set(kept.terms)]):
        return f"{how} kept every term."
    names = listed(map(term_label, kept.terms), _MOST_NAMED)
    rest = listed(map(term_label, dropped))
    return f"{how} kept {len(kept.terms):,} of {candidates}: {names}. It left out {rest}."


def kept_model(fit: Fit, search: Search) -> ModelSpec:
    part = structs.replace(fit.asked.main, terms=search.chosen.terms)
    return structs.replace(with_part(fit.asked, part), selection=None, preselected=True)


def chosen_terms(fit: Fit) -> Iterator[Block]:
    if (search := fit.design.search) is None:
        return
    sentences = [selection_sentence(fit), CAVEAT]
    if search.most_coefficients is not None:
        sentences.append(
            "With as many candidates as rows, some fit well by chance alone: validate this model."
        )
    keep = Button("Keep these terms", kept_model(fit, search))
    yield Notice(CODE, " ".join(sentences), remedies=[keep])


def search_section(fit: Fit) -> Iterator[Block]:
    if (search := fit.design.search) is None or (selection := fit.asked.selection) is None:
        return
    name = selection.criterion.upper()
    if selection.search == "subsets":
        table = _subsets(fit, search, name)
    else:
        table = _path(fit, search, name)
    yield Section("How the terms were chosen", [table])


def _path(fit: Fit, search: Search, name: str) -> Table:
    moves: list[tuple[str, Term]] = []
    for before, after in pairwise(search.models):
        (term,) = set(before.terms) ^ set(after.terms)
        moves.append(("Add" if term in after.terms else "Drop", term))
    values = [model.criterion for model in search.models]
    changes = [after - before for before, after in pairwise(values)]
    fields = [
        Field("step", "Step", range(len(values)), Format.COUNT, help="The order of the moves."),
        Field("move", "Move", ["Start", *(move for move, _ in moves)], Format.TEXT),
        Field("term", "Term", [None, *(term_name(t) for _, t in moves)], Format.TEXT, shown=False),
        Field(
            "label",
            "Term",
            [
                "All terms" if search.models[0].terms else "Intercept only",
                *(term_label(term) for _, term in moves),
            ],
            Format.TEXT,
        ),
        *_measures(fit, search, name),
        Field(
            "change",
            "Change",
            [None, *_cells(fit, changes)],
            Format.STATISTIC,
            help="In the criterion, since the step before.",
        ),
    ]
    return Table("selection", "The steps of the search", fields, [" ".join(_notes(fit, search))])


def _subsets(fit: Fit, search: Search, name: str) -> Table:
    def terms(model: Tried) -> str:
        return ", ".join(map(term_label, model.terms)) or "Intercept only"

    behind = [model.criterion - search.chosen.criterion for model in search.models]
    formulas = [" + ".join(map(term_name, model.terms)) or "1" for model in search.models]
    fields = [
        Field("terms", "Terms", formulas, Format.TEXT, shown=False),
        Field("label", "Terms", list(map(terms, search.models)), Format.TEXT),
        *_measures(fit, search, name),
        Field(
            "change",
            "Behind the best",
            _cells(fit, behind),
            Format.STATISTIC,
            "The data can hardly tell apart models that are within about 2 of each other.",
        ),
    ]
    return Table("selection", "The best subsets", fields, [" ".join(_notes(fit, search))])


def _measures(fit: Fit, search: Search, name: str) -> Iterator[Field]:
    ranks = [model.rank for model in search.models]
    yield Field("coefficients", "Coefficients", ranks, Format.COUNT, "With the intercept.")
    values = _cells(fit, [model.criterion for model in search.models])
    yield Field("criterion", name, values, Format.STATISTIC, "Lower is better.")


def _cells(fit: Fit, values: list[float]) -> list[Cell]:
    return [Absent(PERFECT_FIT) if fit.is_perfect or not math.isfinite(x) else x for x in values]


def _notes(fit: Fit, search: Search) -> Iterator[str]:
    yield f"Every model was fitted to the same {counted(fit.n, 'row')}."
    if fit.design.sample.incomplete:
        yield "An ordinary model of the chosen terms may be able to use more."
    yield "Main effects stay under their interactions and powers."
    if fit.asked.missing == "indicators":
        yield "An indicator of missing values comes and goes with its column."
    if search.most_coefficients is not None:
        yield f"Models were held to {search.most_coefficients:,} coefficients, half the rows."
        if not fit.family.least_squares:
            yield "Models that predict every row perfectly were passed over."
    if search.screened:
        yield f"Each step fitted only the {SHORTLIST} best moves by score and Wald tests."
    if search.unfitted:
        yield f"{counted(search.unfitted, 'model')} did not converge, and could not be chosen."
