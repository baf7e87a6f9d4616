"""Dates as people spell them, whatever the computer's own language is."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Mask
from core.data.dataset import DATE_TYPE
from core.data.reading.cells import LETTER, SPACES, Texts, mask_of, matches, replaced, texts_of
from core.days import SECONDS_A_DAY, SPREADSHEET_EPOCH

Dates: TypeAlias = NDArray[np.datetime64]

NO_DATE = np.datetime64("NaT", "us")
FIRST_SHORT_YEAR = 1950
SHORT_YEAR = rf"\d\d?[-/. ]+(?:\d\d?|{LETTER}+)[-/. ]+\d\d(?: .*)?|{LETTER}+-\d\d"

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
_WEEKDAY = rf"(?:{LETTER}+\.?,? )??"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_NAMED = rf"(?P<month>{LETTER}{{3,}})"
_GAP = r"(?:[-/.] ?|\.?,? (?:de |of )?)"
_MARK = r"(?:[-/]|\. ?)"
_BEFORE_TIME = r"(?:t|,? |:| at )"
_TIME = (
    rf"{_BEFORE_TIME}(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r" ?(?P<half>[ap])?(?:\.?m\.?)? ?(?:z|utc|gmt)?"
    r"(?:(?P<zone_hour>[-+]\d\d):?(?P<zone_minute>\d\d)?)?"
)
_ISO = r"[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?|"
_CERTAIN = (
    rf"(?P<year>\d{{4}})(?:{_GAP}|年)(?P<month>\d\d?|{LETTER}{{3,}})(?:{_GAP}|月){_DAY}[.日]?",
    rf"{_WEEKDAY}{_DAY}{_GAP}?{_NAMED}{_GAP}?{_YEAR}",
    rf"{_WEEKDAY}{_NAMED}{_GAP}{_DAY}{_GAP}{_YEAR}",
    rf"{_NAMED}{_GAP}(?P<year>\d{{4}})",
)
_MONTH_ONLY = r"(?P<year>(?:19|20)\d\d)[-m](?P<month>\d\d)"
_SHORT_MONTH = rf"{_NAMED}\.?-(?P<year>\d\d)"
_ORDERS = {
    "dmy": rf"{_WEEKDAY}{_DAY}{_MARK}(?P<month>\d\d?){_MARK}{_YEAR}",
    "mdy": rf"{_WEEKDAY}(?P<month>\d\d?){_MARK}{_DAY}{_MARK}{_YEAR}",
    "ymd": rf"(?P<year>\d\d){_MARK}(?P<month>\d\d?){_MARK}{_DAY}",
}


def date_readings(words: Texts) -> dict[str, Dates]:
    """The words as dates under each order of day, month and year, with NaT for the rest."""
    if matches(words, _ISO).all() or not matches(words, r".*\d\d.*").any():
        with suppress(pa.ArrowInvalid):  # one 30 February sends them all the slow way
            iso = pc.if_else(matches(words, r".*\d\d.*"), words, None).cast(pa.timestamp("us"))
            return dict.fromkeys(_ORDERS, np.asarray(iso))
    # However many moments there are, they share few days and few times of day.
    days, times = map(pc.dictionary_encode, _split(replaced(pc.utf8_lower(words), SPACES, " ")))
    time = _times(times.dictionary)[np.asarray(times.indices)]
    certain: Dates = np.full(len(days.dictionary), NO_DATE)
    for pattern in (*_CERTAIN, *_month_patterns(days.dictionary)):
        certain = _adding(certain, days.dictionary, pattern)
    return {
        order: _adding(certain, days.dictionary, pattern)[np.asarray(days.indices)] + time
        for order, pattern in _ORDERS.items()
    }


def dates_of_numbers(numbers: Floats) -> Dates:
    """A year, or 20240131, or else days as a spreadsheet counts them."""
    known = numbers[np.isfinite(numbers)]
    whole = np.where(np.abs(numbers) < 1e8, numbers, 0).astype(np.int64)
    if ((known >= 1000) & (known <= 2500) & (known % 1 == 0)).all():
        return _calendar(whole, np.ones_like(whole), np.ones_like(whole))
    days = np.where((numbers > 60) & (numbers < 200_000), numbers, np.nan)
    serial = SPREADSHEET_EPOCH + np.round(days * SECONDS_A_DAY).astype("timedelta64[s]")
    written = _calendar(whole // 10_000, whole // 100 % 100, whole % 100)
    return np.where(np.isnat(written), serial, written)


def _month_patterns(words: Texts) -> Iterator[str]:
    """2010-11 is a month unless all are seasons, and Jan-24 is unless it looks more like a day."""
    found = words.filter(matches(words, _MONTH_ONLY)).to_pylist()
    if any((int(word[:4]) + 1) % 100 != int(word[5:]) for word in found):
        yield _MONTH_ONLY
    found = words.filter(matches(words, _SHORT_MONTH)).to_pylist()
    months, years = {word[:-2] for word in found}, {int(word[-2:]) for word in found}
    if years and (len(months) > len(years) or not years <= set(range(1, 32))):
        yield _SHORT_MONTH


def _split(words: Texts) -> tuple[Texts, Texts]:
    """Each word up to its time of day, and from there on."""
    _, offsets, letters = words.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(words) + 1, 4 * words.offset)
    found = np.asarray(pc.find_substring_regex(words, rf"{_BEFORE_TIME}\d\d?:\d\d"))
    cuts = np.repeat(bounds, 2)[:-1]
    cuts[1::2] = np.where(found < 0, bounds[1:], bounds[:-1] + found)
    halves = pa.Array.from_buffers(pa.string(), len(cuts) - 1, [None, pa.py_buffer(cuts), letters])
    return halves[::2], halves[1::2]


def _adding(known: Dates, words: Texts, pattern: str) -> Dates:
    fits: Mask = np.isnat(known)
    fits[fits] = matches(words.filter(fits), pattern)
    if not fits.any():
        return known
    parts = pc.extract_regex(words.filter(fits), f"^{pattern}$")
    year = _field(parts, "year").astype(np.int64)
    short = np.asarray(pc.utf8_length(parts.field("year"))) == 2
    year = np.where(short, FIRST_SHORT_YEAR + (year - FIRST_SHORT_YEAR) % 100, year)
    spelling = pc.index_in(parts.field("month"), texts_of(list(_MONTHS))).fill_null(-1)
    month = np.array([*_MONTHS.values(), 0])[np.asarray(spelling)]
    day = _field(parts, "day") if "day" in parts.type.names else np.ones(len(year))
    dates = known.copy()
    dates[fits] = _calendar(year, month, day.astype(np.int64))
    return dates


def _times(words: Texts) -> NDArray[np.timedelta64]:
    """Since midnight, which is also what an empty word means."""
    seconds = np.where(matches(words, ""), 0, np.nan)
    if (fits := matches(words, _TIME)).any():
        parts = pc.extract_regex(words.filter(fits), f"^{_TIME}$")
        hour, minute, second = (_field(parts, name) for name in ("hour", "minute", "second"))
        valid = (hour <= 24) & (minute < 60) & (second < 61)
        morning, evening = (mask_of(pc.equal(parts.field("half"), half)) for half in "ap")
        hour = np.where(morning | evening, hour % 12 + 12 * evening, hour)
        zone = _field(parts, "zone_hour") * 60
        zone += np.copysign(_field(parts, "zone_minute"), zone)
        if np.ptp(zone):  # clocks of several zones can only be compared in UTC
            minute = minute - zone
        seconds[fits] = np.where(valid, (hour * 60 + minute) * 60 + second, np.nan)
    return np.round(seconds * 1e6).astype("timedelta64[us]")


def _field(parts: Any, name: str) -> Floats:
    text = pc.replace_substring(parts.field(name), ",", ".")
    return np.asarray(pc.if_else(pc.equal(text, ""), "0", text).cast(pa.float64()))


def _calendar(year: Ints, month: Ints, day: Ints) -> Dates:
    first = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    dates = first.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    valid = (year >= 1000) & (month >= 1) & (month <= 12) & (dates.astype(first.dtype) == first)
    return np.where(valid, dates.astype(DATE_TYPE), NO_DATE)
