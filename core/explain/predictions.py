"""The columns and notes of a table of predictions, from a live model or a frozen one."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.explain.degenerate import degeneracies
from core.explain.estimates import NO_BOUND, OUT_OF_RANGE
from core.explain.separation import separation_notice
from core.models.fit import Fit
from core.models.inference.blind_spots import UNSEEN
from core.models.inference.wald import Estimates
from core.models.kinds import words_for
from core.models.predicting.parts import runs_away
from core.models.predicting.prediction import NOT_PREDICTED, Prediction
from core.models.predicting.scales import Scale, response_scale, zero_scale
from core.report.blocks import Field, Format, Notice
from core.report.formatting import percent

Limited = tuple[Field, Field, Field]
"""An estimate, and its two confidence limits."""


def separation_notices(fit: Fit) -> list[Notice]:
    found = degeneracies(fit) if runs_away(fit) else filter(None, [separation_notice(fit)])
    return [notice for notice in found if notice.code == "separation"]


def limited(
    found: Prediction, scale: Scale, estimates: Estimates, level: float, key: str, lead: str
) -> Limited:
    """`key` has {} where each field's own name goes. `lead` goes before the limits' headings."""
    share, centre = percent(level), "median" if scale.median else "mean"
    middle, low, high = scale.with_limits(estimates, level)
    absent = NOT_PREDICTED if found.all_faults else OUT_OF_RANGE
    if found.equation.runs_away and (np.isnan(middle) & found.predicted).any():
        absent = NO_BOUND
    no_limit = UNSEEN if found.unseen.any() else absent
    about = f"The {share} confidence interval: where the {centre} of all such cases lies."
    end = partial(Field, help=about, absent=no_limit, like=key.format("prediction"))
    heading = "Prediction" if scale.measure == "mean" else scale.measure.capitalize()
    return (
        Field(
            key.format("prediction"),
            heading,
            middle,
            absent=absent,
            help="What the model expects for such a case.",
        ),
        end(key.format("conf_low"), f"{lead}{share} low", low),
        end(key.format("conf_high"), f"{lead}{share} high", high),
    )


def likeliest(found: Prediction) -> NDArray[Any]:
    names = np.array([*found.equation.outcomes, ""], dtype=object)
    return names[np.where(found.predicted, found.means.argmax(axis=0), -1)]


def level_fields(found: Prediction, level: float) -> tuple[list[Field], list[Field]]:
    """The likeliest level and each level's probability; and the limits of those."""
    scale = response_scale(found.equation)
    answers, limits = [Field("prediction", "Likeliest", likeliest(found), Format.TEXT)], []
    for name, estimates in zip(scale.levels, found.on(scale), strict=True):
        middle, *ends = limited(found, scale, estimates, level, "{}", f"{name}: ")
        answers.append(_chance(middle, f"probability[{name}]", f"P({name})"))
        limits += [_chance(end, f"{end.key}[{name}]", end.heading) for end in ends]
    return answers, limits


def zero_fields(found: Prediction, level: float) -> list[Field]:
    """The probability of a count of zero and its limits, where the model has a part for that."""
    if (scale := zero_scale(found.equation)) is None:
        return []
    middle, *ends = limited(found, scale, found.on(scale)[0], level, "zero_{}", "P(zero): ")
    limits = (_chance(end, end.key, end.heading) for end in ends)
    return [_chance(middle, "zero_probability", "P(zero)"), *limits]


def _chance(field: Field, key: str, heading: str) -> Field:
    return Field(key, heading, field.cells, Format.PROPORTION, field.help, field.absent)


def group_fields(found: Prediction) -> Iterator[Field]:
    if not (new := found.new_groups):
        return
    count = np.sum(list(new.values()), axis=0)
    words = np.where(count > 0, "New", "Known").astype(object)
    partly = (count > 0) & (count < len(new))
    seen = np.zeros_like(partly)
    for label, rows in new.items():
        words[partly & rows & seen] += " and"
        words[partly & rows] += f" {label}"
        seen |= rows
    yield Field("group_status", "Group", words, Format.TEXT, "Whether the model knows the group.")


def kind_notes(found: Prediction) -> Iterator[str]:
    """What goes into a prediction, where that is more or less than one would think."""
    plain = found.equation
    if any(each.by for each in plain.groups):
        yield (
            "A known group has its own predicted effects. A new one, or none, is taken as average, "
            "and its interval is wider by how much groups differ. It rests on the fewest df of "
            "any coefficient."
        )
    elif plain.groups:
        yield (
            "This copy of the model holds no group’s name or effects. Every group is taken as new "
            "and average, and the interval allows for how much groups differ."
        )
    if note := words_for(plain.spec).on_predictions:
        yield note
    if plain.outcomes:
        yield "Intervals are formed on each level’s log odds, and so stay within 0 and 1."
    if zero_scale(plain):
        yield "The expected count and P(zero) take in both parts of the model."
