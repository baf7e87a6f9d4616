"""The variances of a mixed model, as tables and in plain words."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.models.mixed.components import (
    correlation_limits,
    correlations,
    deviation_limits,
    deviations,
    shares,
)
from core.models.mixed.fit import MixedFit, RandomEffects
from core.models.mixed.needed import effect_tests
from core.report.blocks import Absent, Cell, Field, Format, Table, Text
from core.report.formatting import fixed, listed, number, percent

_NO_LIMITS = "The estimate is on its boundary, or too uncertain for this interval."
_MOST_SLOPES_READ = 2


class _Line(NamedTuple):
    groups: str
    effect: str
    deviation: float
    low: Cell
    high: Cell
    share: Cell


def variance_table(fit: MixedFit, level: float) -> Table:
    found, lines = shares(fit), []
    for effects, between in zip(fit.random, found.groups, strict=True):
        title, share = effects.groups.title, between / found.unexplained
        numbers = np.transpose([deviations(effects), *deviation_limits(fit, effects, level)])
        for place, label in enumerate(effects.groups.effects):
            deviation, low, high = numbers[place].tolist()
            lines.append(_Line(title, label, deviation, low, high, None if place else share))
    sigma = math.sqrt(fit.point.variance)
    lines.append(_Line("Residual", "", sigma, None, None, 1 - found.intraclass))
    titles, labels, sizes, lows, highs, parts = zip(*lines, strict=True)
    limits = "An approximate interval for the SD, from a chi-square with Satterthwaite’s df."
    fields = [
        Field("groups", "Between", titles, Format.TEXT),
        Field("effect", "Effect", labels, Format.TEXT),
        Field("variance", "Variance", np.square(sizes)),
        Field("sd", "SD", sizes, help="The typical distance of a group from the average group."),
        Field("conf_low", f"{percent(level)} low", lows, help=limits, absent=_NO_LIMITS),
        Field("conf_high", f"{percent(level)} high", highs, help=limits, absent=_NO_LIMITS),
        Field(
            "share",
            "Share",
            parts,
            Format.PERCENT,
            "Of the variance that the predictors leave, for all the effects of these groups.",
        ),
    ]
    notes = []
    if any(each.groups.grouping.slopes for each in fit.random):
        notes.append(
            "With a random slope, the intercept’s SD is that where the slope’s predictor is zero, "
            "and shares are averages over the rows."
        )
    if fit.spec.weights:
        notes.append("The residual SD is for a weight of 1, and its share for the average weight.")
    return Table("variances", "Random effects", fields, [" ".join(notes)] if notes else [])


def correlation_table(fit: MixedFit, level: float) -> Iterator[Table]:
    lines = [
        (x.groups.title, *(x.groups.effects[at] for at in pair), value, *limits)
        for x in fit.random
        for pair, value in correlations(x).items()
        for limits in [correlation_limits(fit, x, pair, level)]
    ]
    if not lines:
        return
    titles, firsts, seconds, values, lows, highs = zip(*lines, strict=True)
    none, limits = "One of the two does not vary.", "An approximate interval, from Fisher’s z."
    fields = [
        Field("groups", "Between", titles, Format.TEXT),
        Field("x", "Effect", firsts, Format.TEXT),
        Field("y", "With", seconds, Format.TEXT),
        Field(
            "estimate",
            "Correlation",
            values,
            Format.PROPORTION,
            absent=none,
            help="How closely the two effects go together across groups, from −1 to 1.",
        ),
        Field("conf_low", f"{percent(level)} low", lows, Format.PROPORTION, limits, _NO_LIMITS),
        Field("conf_high", f"{percent(level)} high", highs, Format.PROPORTION, limits, _NO_LIMITS),
    ]
    yield Table("effect_correlations", "Correlations of the random effects", fields)


def needed_table(fit: MixedFit) -> Table:
    titles, labels, tests = zip(*effect_tests(fit), strict=True)
    none = "The model cannot be fitted without it."
    fields = [
        Field("groups", "Between", titles, Format.TEXT),
        Field("effect", "Effect", labels, Format.TEXT),
        Field("df", "df", [test.df or Absent(none) for test in tests], Format.COUNT),
        Field("statistic", "χ²", [x.statistic for x in tests], Format.STATISTIC, absent=none),
        Field("p_value", "p", [test.p_value for test in tests], Format.P_VALUE, absent=none),
    ]
    note = (
        "Likelihood-ratio tests against the model without that variance. The p-values allow for a "
        "variance not being able to fall below zero. Groups that come from the design of a study "
        "belong in its model whatever this test says."
    )
    return Table("random_tests", "Tests of the random effects", fields, [note])


def variance_reading(fit: MixedFit) -> Iterator[Text]:
    found, name = shares(fit), fit.design.outcome_name
    if not found.intraclass:
        return
    by_title: dict[str, float] = {}
    for effects, between in zip(fit.random, found.groups, strict=True):
        by_title[effects.groups.title] = by_title.get(effects.groups.title, 0.0) + between
    parts = listed(
        f"{fixed(between / found.unexplained, Format.PERCENT)} lies between groups of “{title}”"
        for title, between in by_title.items()
    )
    left = " that the predictors leave" * bool(fit.spec.main.terms)
    text = f"Of the variation in {name}{left}, {parts}."
    if not fit.spec.weights and not any(x.groups.grouping.slopes for x in fit.random):
        where = "the same group" if len(by_title) == 1 else "the same groups throughout"
        alike = fixed(found.intraclass, Format.STATISTIC)
        text += f" Two rows in {where} correlate at {alike}, the intraclass correlation."
    slopes = [sentence for each in fit.random for sentence in _slope_sentences(fit, each)]
    yield Text(" ".join([text, *slopes[:_MOST_SLOPES_READ]]))


def _slope_sentences(fit: MixedFit, effects: RandomEffects) -> Iterator[str]:
    groups, labels = effects.groups, [parameter.label for parameter in fit.parameters]
    for place, spread in enumerate(deviations(effects).tolist()):
        slope, label = groups.slope_at(place), groups.effects[place]
        terms = [term for term in fit.spec.main.terms if slope in term]
        if spread and terms == [(slope,)] and label in labels and groups.grouping.intercept:
            mean = float(fit.estimates[labels.index(label)])
            if math.isfinite(mean):
                low, high = (number(mean + side * 1.96 * spread, 3) for side in (-1, 1))
                yield (
                    f"In about 95% of the groups of “{groups.title}”, the slope of {label} lies "
                    f"between {low} and {high}."
                )
