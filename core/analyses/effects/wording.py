"""What the curves say in plain words, and how they were made."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.data.dataset import Column
from core.data.values import taken, value_names
from core.explain.effects.curves import Curve, Subject
from core.explain.effects.figures import some_levels
from core.explain.estimates import amounts, limits_named, varies
from core.explain.method import errors_used
from core.formula.evaluate import as_numbers
from core.models.inference.blind_spots import blind_root
from core.models.inference.delta import Derived
from core.models.kinds import words_for
from core.models.predicting.columns import offset_columns
from core.models.predicting.margins import averaged, bounded, repeated
from core.models.predicting.parts import estimated, runs_away, separated_rows
from core.models.predicting.predictors import Predictor, predictors
from core.models.predicting.scales import Scale
from core.models.predicting.transformed import model_scale
from core.report.formatting import counted, listed

_MOST_READ = 2
_TURN = 0.1  # of a curve's rise and fall, before a peak or a trough is worth a word
_POINTS = 21
_BULK_IN_SDS = 2.56  # the middle 80% of a normal curve, as a quantity is read


class _Finding(NamedTuple):
    outcome: str
    words: str
    size: float
    clear: bool
    partial: bool  # some levels have no estimate or no test, and may differ most of all


def reading(subject: Subject) -> str:
    sentences = _about_one(subject.curves[0]) if subject.focus else _about_all(subject)
    return " ".join([*sentences, "Association need not mean cause."]) if sentences else ""


def caption(subject: Subject) -> str:
    fit, focused = subject.fit, subject.curves[0] if subject.focus else None
    notes = [others_held(subject, focused), some_levels(subject).strip()]
    if subject.scale.median:
        notes.append(f"Undoing {fit.design.outcome_name} gives the median, not the mean.")
    for by in (curve.by for curve in subject.curves if curve.by):
        if by.predictor.levels and len(by.names) < len(by.predictor.levels.names):
            total = len(by.predictor.levels.names)
            notes.append(
                f"{len(by.names)} of the {total:,} levels of {by.predictor.name} are shown."
            )
        elif not by.predictor.levels:
            (low, high), x = by.predictor.range, as_numbers(by.values)
            if (x < low).any() or (x > high).any():
                notes.append(f"A value of {by.predictor.name} lies outside the range fitted.")
    if any(curve.spans is not None for curve in subject.curves):
        notes.append("A group’s line covers only the values that its own rows have.")
    drawn = {curve.predictor for curve in subject.curves}
    if not focused and (others := len(subject.predictors) - len(drawn)):
        notes.append(f"{counted(others, 'more predictor')} can be shown one at a time.")
    if not fit.no_inference:
        notes.append(f"Bands and whiskers are {limits_named(fit, subject.model.level)}.")
    notes.append(errors_used(fit))
    return " ".join(dict.fromkeys(filter(None, notes)))


def others_held(subject: Subject, curve: Curve | None) -> str:
    fit, notes = subject.fit, []
    shown = (
        {curve.predictor.name, curve.by.predictor.name if curve.by else None} if curve else set()
    )
    if set(fit.spec.predictors) - shown:
        own = None if subject.scale.straight else model_scale(fit)
        on_scale = f", on the scale of {own.phrase}" if own else ""
        if subject.scale.combination:
            on_scale = ", on the scale on which the model adds up its terms"
        rows = _rows(subject, fit.n)
        if runs_away(fit) and (count := np.count_nonzero(separated_rows(fit))):
            rows += f", less the {count:,} that separation affects"
            rows += words_for(fit.spec).where_separated
        notes.append(f"The other predictors are averaged over {rows}{on_scale}.")
    if note := words_for(fit.spec).on_effects:
        notes.append(note)
    held = [predictors(fit)[name] for name in offset_columns(fit) if name not in shown]
    if held:
        values = listed(f"{each.name} = {value_names(each.typical)[0]}" for each in held)
        notes.append(f"The offset is held at the median, {values}.")
    return " ".join(notes)


def how_changes_are_averaged(subject: Subject, rows: int) -> str:
    fit = subject.fit
    notes = [f"The change in each row’s own prediction, averaged over {_rows(subject, rows)}."]
    if offsets := offset_columns(fit):
        notes.append(f"Each row keeps its own {listed(offsets)}.")
    if subject.scale.probability:
        notes.append("0.01 is one percentage point.")
    if subject.scale.levels:
        notes.append("Over the levels, the changes add up to zero.")
    return " ".join([*notes, errors_used(fit)])


def _rows(subject: Subject, count: int) -> str:
    fit = subject.fit
    text = f"the {count:,} rows in use"
    if count < fit.n:
        text = f"{count:,} rows drawn at random (seeded) from the {fit.n:,} in use"
    if fit.separation:
        text += f", less the {np.count_nonzero(fit.separation.rows):,} that are predicted perfectly"
    if weights := listed(filter(None, (fit.spec.weights, fit.spec.trials))):
        text += f", weighted by {weights}"
    return text


def _about_all(subject: Subject) -> list[str]:
    findings = {
        curve.predictor.name: finding
        for curve in subject.curves
        if not curve.by
        for finding in _findings(curve)
        if finding
    }
    clear = sorted((n for n in findings if findings[n].clear), key=lambda n: -findings[n].size)
    outcome, sentences = subject.scale.phrase, []
    if clear:
        read = [findings[name] for name in clear[:_MOST_READ]]
        named = [read[0].outcome, *("it" if a[0] == b[0] else b.outcome for a, b in pairwise(read))]
        lead = ""
        if len(clear) > _MOST_READ:
            lead = f"{outcome} varies most with {listed(clear[:_MOST_READ])}: "
            named[0] = "it" if named[0] == outcome else named[0]
        strongest = "; ".join(f"{who} {x.words}" for who, x in zip(named, read, strict=True))
        sentences.append(f"Other things equal, {lead}{strongest}.")
    doubtful = (
        name for name, finding in findings.items() if not (finding.clear or finding.partial)
    )
    if unclear := listed(doubtful):
        who = "it" if clear and not subject.scale.levels else outcome
        verb = "is fitted as level" if subject.fit.no_inference else "shows no clear difference"
        sentences.append(f"On average {who} {verb} with {unclear}.")
    for first, by in subject.interactions[:1]:
        sentences.append(f"The model lets the association with {first.name} depend on {by.name}.")
    return sentences


def _about_one(curve: Curve) -> list[str]:
    subject, findings = curve.subject, _findings(curve)
    sentences = list[str]()
    for place in sorted({0, len(findings) - 1}):
        if finding := findings[place]:
            lead = "Other things equal" if len(subject.predictors) > 1 else "In the fitted model"
            if curve.by:
                lead = f"Where {curve.by.predictor.name} is {curve.by.names[place]}"
            tested = not (finding.clear or subject.fit.no_inference)
            doubt = ", a difference that could be chance" * tested
            who = "it" if sentences and not subject.scale.levels else finding.outcome
            sentences.append(f"{lead}, {who} {finding.words}{doubt}.")
    if sentences and not curve.by and (partners := subject.partners(curve.predictor)):
        sentences.append(f"That is an average: it varies with {listed(p.name for p in partners)}.")
    return sentences


def _findings(curve: Curve) -> list[_Finding | None]:
    """One for each series: of the outcome's levels, about the one that varies most."""
    scale, findings = curve.subject.scale, list[_Finding | None]()
    for at in range(curve.series_count):
        grid, lines = _stretch(curve, at)
        found = (_finding(curve, scale.only(i), grid, line) for i, line in enumerate(lines))
        findings.append(max(filter(None, found), key=lambda x: (x.clear, x.size), default=None))
    return findings


def _stretch(curve: Curve, at: int) -> tuple[Column, list[Derived]]:
    """A quantity is read over the middle 80% of its rows, and within the range of a group's."""
    subject, predictor = curve.subject, curve.predictor
    if predictor.levels:
        return curve.grid, [curve.linear[x.rows] for x in curve.strands if x.at == at]
    ends = np.array(predictor.bulk)
    if curve.spans is not None:
        within = np.clip(ends, *curve.spans[at])
        ends = within if within[0] < within[1] else curve.spans[at]
    grid = predictor.at(np.linspace(ends[0], ends[1], _POINTS))
    if ends[0] == ends[1]:
        return grid, []
    held = [repeated(taken(curve.by.values, slice(at, at + 1)), _POINTS)] if curve.by else []
    linear = bounded(subject.fit, averaged(subject.fit, subject.scale, grid, *held))
    return grid, [linear[i : i + _POINTS] for i in range(0, len(linear.values), _POINTS)]


def _finding(curve: Curve, scale: Scale, grid: Column, linear: Derived) -> _Finding | None:
    subject, predictor, size = curve.subject, curve.predictor, len(grid.values)
    own, _, _ = scale.with_limits(estimated(subject.fit, linear), subject.model.level)
    if np.isfinite(own).sum() < (2 if predictor.levels else size):
        return None
    ends = np.array([np.nanargmin(own), np.nanargmax(own)])
    gaps, texts = linear[ends[1:]] - linear[ends[:1]], amounts(own, scale)
    if predictor.levels:
        words, pairs = _of_levels(predictor, texts, *ends), size * (size - 1) // 2
        words += ", among the levels that have an estimate" * bool(np.isnan(own).any())
        # The levels at the ends may be the least certain, so the commonest meets them all.
        commonest = int(np.argmax(predictor.levels.counts * np.isfinite(own)))
        gaps = Derived.joined([gaps, linear - linear[commonest : commonest + 1]])
    else:
        words, pairs = _of_quantity(predictor.name, grid, own, texts)
    least = np.fmin.reduce(estimated(subject.fit, gaps).p_values())
    chance = 1 - (1 - least) ** (pairs * subject.scale.outputs)  # Šidák's, for having picked it
    untested = subject.fit.is_perfect or subject.fit.no_inference
    clear = varies(own) and (chance < 1 - subject.model.level or untested)
    partial = np.isnan(own).any() or (np.isnan(least) and blind_root(subject.fit).size)
    return _Finding(scale.phrase, words, _spread(predictor, own), bool(clear), bool(partial))


def _spread(predictor: Predictor, values: Floats) -> float:
    """Over most of the rows, so that a rare level's chance extreme does not lead the reading."""
    if not predictor.levels:
        return float(np.ptp(values))
    known = np.isfinite(values)
    variance = np.cov(values[known], aweights=predictor.levels.counts[known], bias=True)
    return _BULK_IN_SDS * float(np.sqrt(variance))


def _of_levels(predictor: Predictor, texts: list[str], lowest: int, highest: int) -> str:
    assert predictor.levels
    names = predictor.levels.names
    return (
        f"ranges from {texts[lowest]} where {predictor.name} is {names[lowest]} "
        f"to {texts[highest]} where it is {names[highest]}"
    )


def _of_quantity(name: str, grid: Column, values: Floats, texts: list[str]) -> tuple[str, int]:
    """The words, and among how many pairs of points the largest difference was picked."""
    first, last = value_names(taken(grid, np.array([0, -1])))
    span, ends = f"as {name} goes from {first} to {last}", values[[0, -1]]
    if not varies(values):
        return f"stays at {texts[0]} {span}", 1
    peak, trough = values.max() - ends.max(), ends.min() - values.min()
    pairs = 1 if max(peak, trough) <= 0 else 3
    if max(peak, trough) <= _TURN * np.ptp(values):
        verb = "rises" if ends[1] > ends[0] else "falls"
        return f"{verb} from {texts[0]} to {texts[-1]} {span}", pairs
    turn, verbs = (values.argmax(), ("rises", "falls"))
    if trough > peak:
        turn, verbs = values.argmin(), ("falls", "rises")
    course = f"{verbs[0]} from {texts[0]} to {texts[turn]} and then {verbs[1]} to {texts[-1]}"
    return f"{course} {span}", pairs
