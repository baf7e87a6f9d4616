"""Where an axis is ticked, and how values along it are written."""

import math
from collections.abc import Callable
from datetime import datetime, timedelta

import numpy as np

from core.days import EPOCH, SECONDS_A_DAY
from core.report.blocks import Format
from core.report.figures import Axis
from core.report.formatting import MINUS, FieldFormat, number, with_decimal_comma
from core.report.scene import Span, natural
from core.report.style import Style, current_style, styling

Tick = tuple[float, str]
_GAP = 8
_START: datetime = EPOCH.item()
_DAYS = (-719_000, 2_932_000)  # the years 1 to 9999, which is all that dates can be written for
_MINUTES = 24 * 60
_CLOCK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, *(_MINUTES * n for n in (1, 2, 7, 14)))


def ticks(axis: Axis, low: float, high: float, most: int) -> list[Tick]:
    """At most about `most` round values between two positions on a scene's axis."""
    most = max(most, 2)
    if axis.categories:
        first, last = max(math.ceil(low), 0), min(math.floor(high), len(axis.categories) - 1)
        step = max(math.ceil((last - first + 1) / most), 1)
        return [(at, axis.categories[at]) for at in range(first, last + 1, step)]
    with styling(Style(decimal_comma=axis.decimal_comma)):
        if axis.scale == "date" and _DAYS[0] < low < high < _DAYS[1]:
            found = _date_ticks(low, high, most)
        elif axis.scale == "log":
            found = _log_ticks(max(low, -300), min(high, 300), most)
        else:
            found = _linear_ticks(low, high, most)
    return [(at, text) for at, text in found if low <= at <= high]


def ticks_side_by_side(
    axis: Axis, span: Span, width: int, advance: Callable[[str], float]
) -> list[Tick]:
    """As many as a level axis of so many pixels has room for. `advance` measures a text."""
    if axis.categories:
        return ticks(axis, *span, most=width // 16)
    most = min(width // 45, 10)
    while True:
        found = ticks(axis, *span, most=most)
        longest = max((advance(text) for _, text in found), default=0)
        room = width * (found[1][0] - found[0][0]) / (span[1] - span[0]) if found[1:] else width
        if longest + 2 * _GAP <= room:
            return found
        if most <= 2:
            return found[:: math.ceil((longest + _GAP) / room)]
        most -= 1


def value_text(axis: Axis, position: float) -> str:
    if axis.categories and 0 <= round(position) < len(axis.categories):
        return axis.categories[round(position)]
    if axis.scale == "date" and _DAYS[0] < position < _DAYS[1]:
        return _moment(position).isoformat(" ", "minutes").removesuffix(" 00:00")
    with styling(Style(decimal_comma=axis.decimal_comma)):
        return number(natural(position, axis))


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least * 0.999)


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _linear_ticks(low: float, high: float, most: int) -> list[Tick]:
    step = _round_step((high - low) / most)
    if len(_multiples(step, low, high)) < min(3, most):
        step = _round_step(step / 2.5)
    values = _multiples(step, low, high)
    decimals = max(-math.floor(math.log10(step) + 1e-9), 0)
    texts = list(
        map(FieldFormat(Format.STATISTIC, decimals).text if decimals <= 6 else number, values)
    )
    if 3 < decimals <= 6:  # zeros to line the points up would be hard to count
        texts = [text.rstrip("0").rstrip(".,") for text in texts]
    if len(set(texts)) < len(texts):  # a narrow view of very large or very small values
        digits = math.floor(math.log10(max(-low, high)) - math.floor(math.log10(step)))
        texts = [f"{value:.{digits}e}".replace("-", MINUS) for value in values]
        texts = list(map(with_decimal_comma, texts)) if current_style().decimal_comma else texts
    return list(zip(values, texts, strict=True))


def _log_ticks(low: float, high: float, most: int) -> list[Tick]:
    if high <= low:
        return []
    if high - low < 0.7:
        return [(math.log10(at), text) for at, text in _linear_ticks(10**low, 10**high, most)]
    per_decade = most / (high - low)
    if per_decade >= 2.5 or high - low < 1.3:
        factors = [1, 2, 5]
    else:
        factors = [1, 3] if per_decade >= 2 or high - low < 2 else [1]
    powers = _multiples(math.ceil(1 / per_decade), math.floor(low), high)
    values = [factor * 10.0**power for power in powers for factor in factors]
    return [(math.log10(value), number(value)) for value in values]


def _moment(days: float) -> datetime:
    return _START + timedelta(seconds=round(days * SECONDS_A_DAY))


def _date_ticks(low: float, high: float, most: int) -> list[Tick]:
    days = (high - low) / most
    if minutes := next((step for step in _CLOCK_STEPS if step >= days * _MINUTES), None):
        moments = _multiples(minutes / _MINUTES, low, high)
        pattern = "%d %b %Y" if minutes >= _MINUTES else "%d %b %H:%M"
        return [(at, _moment(at).strftime(pattern).lstrip("0")) for at in moments]
    months = next((step for step in (1, 2, 3, 6, 12) if step * 30.5 >= days), None)
    months = months or 12 * round(_round_step(days / 365.25))
    first, last = (12 * moment.year + moment.month - 1 for moment in map(_moment, (low, high)))
    counts = np.array(_multiples(months, first, last), dtype=np.int64) - 12 * 1970
    starts = counts.astype("datetime64[M]").astype("datetime64[D]").astype(np.float64).tolist()
    return [(at, _moment(at).strftime("%Y" if months >= 12 else "%b %Y")) for at in starts]
