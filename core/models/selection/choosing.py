"""From the design of all candidate terms to that of the chosen ones, on the same rows."""

import math
from dataclasses import replace

from msgspec import structs

from core.data.dataset import Dataset
from core.errors import UserError
from core.models.design.building import Design
from core.models.editing import set_intercept
from core.models.families import FAMILIES, Family
from core.models.selection.candidates import Candidates, Chosen
from core.models.selection.judges import GeneralisedJudge, Judge, LinearJudge
from core.models.selection.record import Search, Tried
from core.models.selection.searches import best_subsets, stepwise
from core.models.spec import ModelSpec, Selection
from core.report.controls import Button
from core.report.formatting import counted
from core.stats.convergence import NotConverged
from core.stats.links import Link

MOST_LINEAR_SUBSETS, MOST_GENERALISED_SUBSETS = 20, 12  # in terms


def require_selectable(spec: ModelSpec, family: Family) -> None:
    off = Button("Turn selection off", structs.replace(spec, selection=None))
    if spec.penalty:
        raise UserError(
            "Term selection does not combine with a penalty: AIC and BIC count coefficients that "
            "are free, and a penalty holds them back. The lasso selects terms by itself.",
            remedies=(off, Button("Remove the penalty", structs.replace(spec, penalty=None))),
        )
    if spec.firth:
        raise UserError(
            "Term selection does not combine with Firth's method, whose penalised likelihoods "
            "cannot be compared by AIC or BIC.",
            remedies=(off, Button("Turn Firth's method off", structs.replace(spec, firth=False))),
        )
    if family.log_likelihood is None:
        other = FAMILIES[family.alternatives[0]]
        raise UserError(
            f"A {family.in_words} model has no likelihood, so no AIC or BIC to select terms by.",
            remedies=(
                off,
                Button(f"Use {other.in_words}", structs.replace(spec, family=other.name)),
            ),
        )
    if not spec.main.intercept:
        raise UserError(
            "Term selection needs the intercept, since the smallest model has nothing else.",
            remedies=(Button("Put the intercept back", set_intercept(spec, True)), off),
        )


def selected(design: Design, selection: Selection, family: Family, link: Link) -> Design:
    candidates, rows = Candidates(design), len(design.sample)
    wide = design.matrix.width >= rows
    _require_feasible(design, selection, family, wide)
    price = math.log(rows) if selection.criterion == "bic" else 2.0
    judge: Judge
    if family.least_squares:
        judge = LinearJudge(candidates, family, price)
    else:
        judge = GeneralisedJudge(candidates, family, price, link)
    # AIC falls without end as a model nears one coefficient for each row.
    most, search = max(rows // 2, 1) if wide else None, selection.search
    found = best_subsets(judge) if search == "subsets" else stepwise(judge, search, most)
    if not found or judge.verdict(found[-1]).criterion == math.inf:
        raise NotConverged
    chosen = found[0 if search == "subsets" else -1]

    def tried(terms: Chosen) -> Tried:
        verdict = judge.verdict(terms)
        return Tried(candidates.terms(terms), verdict.rank, verdict.criterion)

    screened = judge.screens and search != "subsets"
    record = Search(tuple(map(tried, found)), tried(chosen), most, screened, judge.unfitted)
    return _trimmed(replace(candidates.narrowed(chosen), search=record))


def _trimmed(design: Design) -> Design:
    """New rows need not have the columns that were left out."""
    data = Dataset(tuple(design.data[name] for name in design.spec.columns), design.data.omissions)
    fills = tuple(fill for fill in design.blueprint.fills if fill.column in data)
    return replace(design, data=data, blueprint=structs.replace(design.blueprint, fills=fills))


def _require_feasible(design: Design, selection: Selection, family: Family, wide: bool) -> None:
    spec = design.asked
    by_steps = structs.replace(spec, selection=structs.replace(selection, search="stepwise"))
    remedies = (Button("Search stepwise", by_steps),)
    if wide and selection.search in ("backward", "subsets"):
        raise UserError(
            f"This search starts from all the terms, which take "
            f"{counted(design.matrix.width, 'coefficient')}: too many for "
            f"{counted(len(design.sample), 'row')}. A stepwise search can start from none.",
            remedies=remedies,
        )
    limit = MOST_LINEAR_SUBSETS if family.least_squares else MOST_GENERALISED_SUBSETS
    if selection.search == "subsets" and len(spec.main.terms) > limit:
        raise UserError(
            f"All subsets can be searched for up to {limit} terms in a {family.in_words} model, "
            f"and this one has {len(spec.main.terms):,}.",
            remedies=remedies,
        )
