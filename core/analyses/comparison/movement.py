"""How far the coefficients moved when further terms, such as a possible confounder, came in."""

import math
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from core.analyses.comparison.lineup import Member
from core.analyses.comparison.nested import different_data
from core.explain.fields import name_fields
from core.explain.method import ratio_name
from core.explain.reading.terms import changes
from core.formula.syntax import column_names
from core.formula.terms import term_label
from core.models.design.blueprint import Parameter
from core.models.fit import Fit
from core.models.inference.particulars import equations
from core.models.inference.wald import coefficients
from core.report.blocks import Absent, Block, Cell, Field, Format, Section, Table, Text
from core.report.formatting import apart, listed, number
from core.stats.links import IDENTITY, LOG

_NOTABLE = 0.1  # the customary threshold for a change in estimate
_MOST_TOLD = 3
_LARGEST_LOG_RATIO = 20


class Move(NamedTuple):
    parameter: Parameter
    larger: Member
    added: str
    before: float
    after: float
    share: float  # the change over the first estimate; NaN if that is within its error of zero
    clear_before: bool  # two standard errors from zero
    clear_after: bool

    @property
    def notable(self) -> bool:
        large = abs(self.after - self.before) >= _NOTABLE * abs(self.before)
        return large and (self.clear_before or self.clear_after)


def movement(members: Sequence[Member]) -> Iterator[Block]:
    pairs = [sorted(pair, key=lambda m: m.fit.rank) for pair in pairwise(members)]
    moves = [move for smaller, larger in pairs for move in _moves(smaller, larger)]
    redefined = [text for smaller, larger in pairs for text in _redefined(smaller, larger)]
    yield from map(Text, redefined[-_MOST_TOLD:])
    if not moves:
        return
    notable = [move for move in moves if move.notable]
    notable.sort(key=lambda m: -abs(m.after - m.before) / max(abs(m.after), abs(m.before)))
    yield from (Text(_sentence(move)) for move in notable[:_MOST_TOLD])
    if notable:
        yield Text(_caution(notable), "caption")
    elif any(move.clear_before for move in moves):
        apart_from = "Apart from that, no" if redefined else "No"
        yield Text(f"{apart_from} clear association moved by 10% as other terms came in.")
    yield Section("How far each coefficient moved", [_table(moves)])


def _redefined(smaller: Member, larger: Member) -> Iterator[str]:
    """A coefficient that gains an interaction seems to move, but answers another question."""
    kept = set(map(frozenset, smaller.fit.spec.main.terms))
    added = [term for term in larger.fit.spec.main.terms if frozenset(term) not in kept]
    within = (term for term in smaller.fit.spec.main.terms if any({*term} < {*x} for x in added))
    if names := list(map(term_label, within)):
        yield (
            f"With the interaction in {larger.name}, the coefficient of {names[0]} holds "
            "only where what it interacts with is 0 or at its reference level, so do not compare "
            f"it with {smaller.name}’s."
        ) + f" The same goes for {listed(names[1:])}." * (len(names) > 1)


def _moves(smaller: Member, larger: Member) -> Iterator[Move]:
    small, large = smaller.fit, larger.fit
    if small.no_inference or large.no_inference or not _only_gains_terms(small, large):
        return
    small, large = (equations(fit)[""] for fit in (small, large))
    kept = set(map(frozenset, small.spec.main.terms))
    added = [term for term in large.spec.main.terms if frozenset(term) not in kept]
    reshaped = set(column_names(*(expr for term in added for expr in term)))
    was, now, coded = coefficients(small), coefficients(large), set(large.design.blueprint.terms)
    columns = {parameter.name: column for column, parameter in enumerate(large.parameters)}
    # A coefficient changes its meaning if a new term shares a column with its own, and a group's
    # mean, like the intercept, is no association.
    comparable = [
        term in coded
        and reshaped.isdisjoint(column_names(*(v.expr for v in term)))
        and any(map(changes, term))
        for term in small.design.blueprint.terms
    ]
    names = listed(map(term_label, added), most=3)
    # Once a level is aliased, the others are no longer compared with the reference alone.
    broken = {large.parameters[column].term for column in np.flatnonzero(large.aliased)}
    rows = zip(small.parameters, was.values.tolist(), was.errors.tolist(), strict=True)
    for parameter, before, error in compress(rows, small.readable):
        if parameter.term is not None and comparable[parameter.term]:
            after = float(now.values[column := columns[parameter.name]])
            if math.isfinite(before + after) and large.parameters[column].term not in broken:
                share = (after - before) / before if abs(before) > error else math.nan
                clear = abs(before) > 2 * error, bool(abs(after) > 2 * now.errors[column])
                yield Move(parameter, larger, names, before, after, share, *clear)


def _only_gains_terms(small: Fit, large: Fit) -> bool:
    few, many = (set(map(frozenset, fit.spec.main.terms)) for fit in (small, large))
    first, second = (
        (
            fit.link,
            fit.spec.exposure,
            replace(fit.spec.main, terms=()),
            fit.spec.ar1,
            fit.spec.zeros,
        )
        for fit in (small, large)
    )
    alike = first == second and small.design.outcome.levels == large.design.outcome.levels
    one_each = all("" in equations(fit) for fit in (small, large))
    return few < many and alike and one_each and not different_data(small, large)


def _sentence(move: Move) -> str:
    ratio, ends = ratio_name(move.larger.fit), [move.before, move.after]
    if max(map(abs, ends)) > _LARGEST_LOG_RATIO:
        ratio = None
    before, after = (
        apart(math.exp(ends[0]), math.exp(ends[1])) if ratio else apart(ends[0], ends[1], 3)
    )
    return (
        f"With {move.added} in the model ({move.larger.name}), the "
        f"{(ratio or 'coefficient').lower()} of {move.parameter.label} goes from {before} to "
        f"{after}: the association {_verdict(move, ' on the log scale' if ratio else '')}."
    )


def _verdict(move: Move, scale: str) -> str:
    if math.isnan(move.share):
        return "shows only now"
    if move.share < -1 and move.clear_after:
        return "changes direction"
    if move.share < -1 - _NOTABLE:  # too far past zero to be called shrinking
        return "crosses zero and no longer has a clear direction"
    change = abs(move.after / move.before) - 1
    size = f"{'grows' if change > 0 else 'shrinks'} by {number(100 * abs(change), 2)}%{scale}"
    if move.clear_after:
        return size
    return f"{size} and " * (change < 0) + "no longer has a clear direction"


def _caution(moves: Sequence[Move]) -> str:
    text = (
        "What came in may be a confounder, or may lie on the way from the predictor to the "
        "outcome. The data alone cannot tell which."
    )
    links = [move.larger.fit for move in moves if move.larger.fit.link not in (IDENTITY, LOG)]
    if links:
        ratio = ratio_name(links[0])
        what = f"{ratio}s" if ratio else f"Coefficients of the {links[0].link.name} link"
        text += (
            f" {what} are not collapsible: they move when any strong predictor comes in, even one "
            "that confounds nothing."
        )
    return text


def _table(moves: Sequence[Move]) -> Table:
    near_zero = Absent("It began within a standard error of zero, so a percentage would mislead.")
    shares: list[Cell] = [near_zero if math.isnan(m.share) else m.share for m in moves]
    fields = [
        *name_fields([move.parameter for move in moves]),
        Field("model", "Model", [m.larger.name for m in moves], Format.TEXT, shown=False),
        Field("added", "What came in", [m.added for m in moves], Format.TEXT),
        Field("before", "Before", [m.before for m in moves], help="In the smaller model."),
        Field("after", "After", [m.after for m in moves], help="In the larger model."),
        Field("change", "Change", [m.after - m.before for m in moves], help="After less before."),
        Field(
            "relative_change",
            "Relative change",
            shares,
            Format.PERCENT,
            help="The change, as a percentage of the coefficient before.",
        ),
    ]
    linked = any(move.larger.fit.link is not IDENTITY for move in moves)
    note = "These are on the scale of the link. " * linked + (
        "A coefficient whose variable gained an interaction or a curve is left out, since it no "
        "longer means the same."
    )
    return Table("movement", "How far each coefficient moved", fields, [note])
