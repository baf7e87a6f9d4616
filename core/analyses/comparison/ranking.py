"""AIC, BIC and nested tests, among those models whose likelihoods can be compared at all."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from core.analyses.comparison.lineup import Member, is_restricted
from core.analyses.comparison.nested import Step, different_data
from core.explain.degenerate import PERFECT_FIT
from core.explain.method import share_name
from core.formula.two_parts import whole_formula
from core.models.fit import Fit
from core.models.inference.covariance import covariance
from core.models.inference.measures import adjusted_r_squared, criteria, pseudo_r_squared, r_squared
from core.models.inference.particulars import equations
from core.report.blocks import Absent, Cell, Field, Format, Notice, Table, Text
from core.report.formatting import fixed, listed

_CLEAR_LEAD = 2  # in AIC
_GAIN = "The further share of the variance that the larger of the two models accounts for."


def _different_likelihoods(first: Fit, second: Fit) -> str:
    if difference := different_data(first, second):
        return difference
    if is_restricted(first) != is_restricted(second):
        return "different kinds of likelihood, only one of them REML’s"
    # Of the families with a likelihood, the continuous ones are those that estimate a dispersion.
    if first.family.free_dispersion != second.family.free_dispersion:
        return "different kinds of likelihood, one a density and the other a probability"
    if first.spec.weights and first.family.least_squares != second.family.least_squares:
        return "weights that enter their likelihoods in different ways"
    return ""


def _no_criteria(fit: Fit) -> str:
    if fit.no_inference:
        return "A penalised fit has no AIC or BIC. Judge it by its cross-validated error."
    if fit.spec.firth:
        return "Firth’s penalty differs from model to model, so its fits have no AIC to compare."
    if fit.family.log_likelihood is None:
        return "A quasi family has no likelihood, and so no AIC or BIC."
    if math.isnan(criteria(fit).aic):
        return PERFECT_FIT if fit.is_perfect else "This model has no AIC or BIC."
    return ""


def _aic(member: Member) -> float:
    return criteria(member.fit).aic


def _size(fit: Fit) -> int:
    """A smooth curve counts for its effective df."""
    if fit.spec.penalty:
        return 1 + int((fit.estimates[1:] != 0).sum())
    return round(
        sum(part.rank if part.readable.all() else part.df_model for part in equations(fit).values())
    )


class Ranking:
    def __init__(self, members: Sequence[Member]) -> None:
        self._members = members
        self._groups: list[list[Member]] = []
        for member in (member for member in members if not _no_criteria(member.fit)):
            for group in self._groups:
                if not _different_likelihoods(group[0].fit, member.fit):
                    group.append(member)
                    break
            else:
                self._groups.append([member])
        self._groups.sort(key=len, reverse=True)
        largest = self._groups[0] if self._groups else []
        self.ranked = largest if len(largest) > 1 or len(self._groups) == 1 else []

    def criterion(self, member: Member, name: str) -> Cell:
        if member in self.ranked:
            return float(getattr(criteria(member.fit), name))
        return Absent(_no_criteria(member.fit) or "Not comparable with the other models.")

    def notices(self) -> Iterator[Notice]:
        for group in self._groups[1:]:
            why = _different_likelihoods(self._groups[0][0].fit, group[0].fit)
            these, those = (listed(m.name for m in each) for each in (group, self._groups[0]))
            fits = "AIC, BIC or R²" if different_data(self._groups[0][0].fit, group[0].fit) else ""
            message = (
                f"{these} cannot be ranked against {those} by {fits or 'AIC or BIC'}: they have "
                f"{why}. Judge each by its diagnostics."
            )
            yield Notice("not_comparable", message, "info")

    @cached_property
    def _steps(self) -> list[Step]:
        return [Step(*pair) for pair in pairwise(self._members)]

    def answer(self) -> Iterator[Text]:
        sentences = [*filter(None, (step.sentence() for step in self._steps[-3:])), *self.verdict()]
        if sentences:
            yield Text(" ".join(sentences))

    @property
    def close(self) -> list[Member]:
        """Those that AIC hardly tells from the best, which comes first."""
        by_aic = sorted(self.ranked, key=_aic)
        return [member for member in by_aic if _aic(member) - _aic(by_aic[0]) < _CLEAR_LEAD]

    def criteria_fields(self) -> list[Field]:
        aic, bic = ([self.criterion(m, name) for m in self._members] for name in ("aic", "bic"))
        best, several = min(map(_aic, self.ranked), default=0.0), len(self.ranked) > 1
        behind = [cell - best if isinstance(cell, float) and several else None for cell in aic]
        lag = "How far behind the lowest AIC."
        charge = "Lower is better. It charges more than AIC for each coefficient."
        return [
            Field("aic", "AIC", aic, Format.STATISTIC, "Lower is better."),
            Field("delta_aic", "ΔAIC", behind, Format.STATISTIC, lag, shown=several),
            Field("bic", "BIC", bic, Format.STATISTIC, charge),
        ]

    def table(self) -> Table:
        members, steps = self._members, self._steps
        formulas = [whole_formula(member.fit.spec) for member in members]
        gains = [step.gain for step in steps]
        names = {step.test_name for step in steps if step.test}
        fields = [
            Field("model", "Model", [member.name for member in members], Format.TEXT),
            Field("formula", "Formula", formulas, Format.TEXT, shown=False),
            Field("n", "Rows", [member.fit.n for member in members], Format.COUNT, shown=False),
            Field("parameters", "Coefficients", [_size(m.fit) for m in members], Format.COUNT),
            *shares(members, r_squared_shown=any(gains)),
            Field(
                "delta_r_squared", "ΔR²", [None, *gains], Format.PROPORTION, _GAIN, shown=any(gains)
            ),
            *self.criteria_fields(),
            Field("df", "df", [None, *(step.cell("df") for step in steps)], Format.COUNT),
            Field(
                "statistic",
                next(iter(names)).replace("Likelihood-ratio", "LR") if len(names) == 1 else "Test",
                [None, *(step.cell("statistic") for step in steps)],
                Format.STATISTIC,
            ),
            Field("p_value", "p", [None, *(s.cell("p_value") for s in steps)], Format.P_VALUE),
        ]
        note = "Each test is against the model in the row before, where one is nested in the other."
        if names:
            note += f" They are {listed(sorted(names)).replace('Likel', 'likel')} tests."
        if any(step.test and covariance(step.larger.fit).robust for step in steps):
            note += " A Wald test rests on the larger model’s standard errors."
        if any(step.on_boundary for step in steps):
            note += (
                " Where the simpler model holds a variance, extra spread or a share of extra zeros "
                "at zero, p allows for that boundary: it is the mean of those for df and df − 1, "
                "which errs on the safe side if several are held."
            )
        if any(is_restricted(member.fit) for member in self.ranked):
            note += " The likelihoods are REML’s, as the fixed effects are the same."
        return Table("models", "Which fits better", fields, [note])

    def verdict(self) -> Iterator[str]:
        if len(self.ranked) < 2:
            return
        best = self.close[0]
        if len(self.close) > 1:
            yield f"AIC hardly separates {listed(member.name for member in self.close)}."
        else:
            lead = fixed(sorted(map(_aic, self.ranked))[1] - _aic(best), Format.STATISTIC)
            yield f"{best.name} has the lowest AIC, by {lead}."
        by_bic = min(self.ranked, key=lambda member: criteria(member.fit).bic)
        if criteria(by_bic.fit).bic < criteria(best.fit).bic - _CLEAR_LEAD:
            yield f"BIC, which favours simpler models, prefers {by_bic.name}."


def shares(members: Sequence[Member], *, r_squared_shown: bool = True) -> Iterator[Field]:
    """R² for the models that have one, and what stands in for it for the others."""
    fits = [member.fit for member in members]
    linear = [fit for fit in fits if fit.family.least_squares]
    others = [fit for fit in fits if fit not in linear]
    for field in _by_name("r_squared", fits, linear, r_squared):
        yield field if r_squared_shown else replace(field, shown=False)
    if linear:
        cells = [adjusted_r_squared(fit) if fit in linear else None for fit in fits]
        absent = "A penalised fit, or one with related errors, has no adjusted R²."
        shown = any(cell is not None and math.isfinite(cell) for cell in cells)
        yield Field(
            "adj_r_squared", "Adjusted R²", cells, Format.PROPORTION, absent=absent, shown=shown
        )
    yield from _by_name("pseudo_r_squared", fits, others, pseudo_r_squared)


def _by_name(
    key: str, fits: list[Fit], having: list[Fit], measure: Callable[[Fit], float]
) -> Iterator[Field]:
    """Shares that are defined in different ways are never shown under one heading."""

    def field(key: str, heading: str, own: list[Fit]) -> Field:
        cells = [measure(fit) if fit in own else None for fit in fits]
        return Field(
            key,
            heading,
            cells,
            Format.PROPORTION,
            absent=f"This model has no {heading}.",
            help="How much of the outcome the model accounts for, from 0 to 1.",
        )

    names = list(dict.fromkeys(map(share_name, having)))
    if names:
        yield replace(field(key, names[0], having), shown=len(names) == 1)
    for place, name in enumerate(names if len(names) > 1 else (), start=1):
        yield field(f"{key}_{place}", name, [fit for fit in having if share_name(fit) == name])
