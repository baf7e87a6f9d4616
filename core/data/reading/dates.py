"""Dates as people spell them, whatever the computer's own language is."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Mask
from core.data.dataset import DATE_TYPE
from core.data.reading.cells import Texts, mask_of, matches, texts_of

Dates: TypeAlias = NDArray[np.datetime64]

NO_DATE = np.datetime64("NaT", "us")
FIRST_SHORT_YEAR = 1950
SHORT_YEAR = r"\d\d?[-/. ]+(?:\d\d?|\pL+)[-/. ]+\d\d(?: .*)?"

_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio januari janeiro",
    "february februar février fevrier febrero febbraio februari fevereiro",
    "march märz maerz mrz mars marzo maart mrt março marts",
    "april avril abril aprile",
    "may mai mayo maggio mei maio maj",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus augusti",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
)
_MONTHS = {
    spelling: month
    for month, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for spelling in (name, name[:3], name[:4], name[:5], str(month), f"{month:02}")
    if spelling != "jui"  # both juin and juillet
}
_WEEKDAY = r"(?:\pL+\.?,? )??"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_NAMED = r"(?P<month>\pL{3,})"
_GAP = r"(?:[-/.] ?|\.?,? (?:de |of )?)"
_MARK = r"(?:[-/]|\. ?)"
_TIME = (
    r"(?:(?:t|,? |:| at )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r" ?(?P<half>[ap])?(?:\.?m\.?)? ?(?:z|utc|gmt)?"
    r"(?:(?P<zone_hour>[-+]\d\d):?(?P<zone_minute>\d\d)?)?)?"
)
_CERTAIN = (
    rf"(?P<year>\d{{4}})(?:{_GAP}|年)(?P<month>\d\d?|\pL{{3,}})(?:{_GAP}|月){_DAY}[.日]?",
    rf"{_WEEKDAY}{_DAY}{_GAP}?{_NAMED}{_GAP}?{_YEAR}",
    rf"{_WEEKDAY}{_NAMED}{_GAP}{_DAY}{_GAP}{_YEAR}",
    rf"{_NAMED}{_GAP}(?P<year>\d{{4}})",
)
_MONTH_ONLY = r"(?P<year>(?:19|20)\d\d)[-m](?P<month>\d\d)"
_ORDERS = {
    "dmy": rf"{_WEEKDAY}{_DAY}{_MARK}(?P<month>\d\d?){_MARK}{_YEAR}",
    "mdy": rf"{_WEEKDAY}(?P<month>\d\d?){_MARK}{_DAY}{_MARK}{_YEAR}",
    "ymd": rf"(?P<year>\d\d){_MARK}(?P<month>\d\d?){_MARK}{_DAY}",
}


def date_readings(words: Texts) -> dict[str, Dates]:
    """The words as dates under each order of day, month and year, with NaT for the rest."""
    words = pc.replace_substring_regex(pc.utf8_lower(words), r"\p{Zs}+", " ")
    certain = np.full(len(words), NO_DATE)
    months_only = (_MONTH_ONLY,) if _are_months(words) else ()
    for pattern in (*_CERTAIN, *months_only):
        certain = _adding(certain, words, pattern)
    return {order: _adding(certain, words, pattern) for order, pattern in _ORDERS.items()}


def dates_of_numbers(numbers: Floats) -> Dates:
    """A year, or 20240131, or else days as a spreadsheet counts them."""
    known = numbers[np.isfinite(numbers)]
    whole = np.where(np.abs(numbers) < 1e8, numbers, 0).astype(np.int64)
    if ((known >= 1000) & (known <= 2500) & (known % 1 == 0)).all():
        return _calendar(whole, np.ones_like(whole), np.ones_like(whole))
    days = np.where((numbers > 60) & (numbers < 200_000), numbers, np.nan)
    serial = np.datetime64("1899-12-30", "us") + np.round(days * 86_400).astype("timedelta64[s]")
    written = _calendar(whole // 10_000, whole // 100 % 100, whole % 100)
    return np.where(np.isnat(written), serial, written)


def _are_months(words: Texts) -> bool:
    """2010-11 is a month, unless all such words are seasons: 2010-11, 2011-12, 2012-13."""
    found = words.filter(matches(words, _MONTH_ONLY)).to_pylist()
    return any((int(word[:4]) + 1) % 100 != int(word[5:]) for word in found)


def _adding(known: Dates, words: Texts, pattern: str) -> Dates:
    fits: Mask = np.isnat(known)
    fits[fits] = matches(words.filter(fits), pattern + _TIME)
    if not fits.any():
        return known
    dates = known.copy()
    dates[fits] = _assembled(pc.extract_regex(words.filter(fits), f"^{pattern}{_TIME}$"))
    return dates


def _assembled(parts: Any) -> Dates:
    def number(name: str) -> Floats:
        text = pc.replace_substring(parts.field(name), ",", ".")
        return np.asarray(pc.if_else(pc.equal(text, ""), "0", text).cast(pa.float64()))

    year = number("year").astype(np.int64)
    short = np.asarray(pc.utf8_length(parts.field("year"))) == 2
    year = np.where(short, FIRST_SHORT_YEAR + (year - FIRST_SHORT_YEAR) % 100, year)
    spelling = pc.index_in(parts.field("month"), texts_of(list(_MONTHS))).fill_null(-1)
    month = np.array([*_MONTHS.values(), 0])[np.asarray(spelling)]
    day = number("day") if "day" in parts.type.names else np.ones(len(year))

    hour, minute, second = number("hour"), number("minute"), number("second")
    valid = (hour <= 24) & (minute < 60) & (second < 61)
    morning, evening = (mask_of(pc.equal(parts.field("half"), half)) for half in "ap")
    hour = np.where(morning | evening, hour % 12 + 12 * evening, hour)
    zone = number("zone_hour") * 60 + np.copysign(number("zone_minute"), number("zone_hour"))
    if np.ptp(zone):  # clocks of several zones can only be compared in UTC
        minute = minute - zone
    time = np.round(((hour * 60 + minute) * 60 + second) * 1e6).astype("timedelta64[us]")
    return np.where(valid, _calendar(year, month, day.astype(np.int64)) + time, NO_DATE)


def _calendar(year: Ints, month: Ints, day: Ints) -> Dates:
    first = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    dates = first.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    valid = (year >= 1000) & (month >= 1) & (month <= 12) & (dates.astype(first.dtype) == first)
    return np.where(valid, dates.astype(DATE_TYPE), NO_DATE)
