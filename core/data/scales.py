"""The order that the names of levels give away: by their numbers, or as words of a common scale."""

import re
from collections.abc import Sequence

_OPPOSITES = (
    ("disagree", "agree"),
    ("dissatisfied", "satisfied"),
    ("unsatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("unhappy", "happy"),
    ("unimportant", "important"),
    ("oppose", "support"),
    ("disapprove", "approve"),
    ("negative", "positive"),
    ("difficult", "easy"),
    ("worse", "better"),
)
_DEGREES = ("slightly", "somewhat|fairly|moderately|mildly", "", "very|strongly|much", "extremely")


def _two_sided(low: str, high: str) -> str:
    def side(word: str) -> list[str]:
        return ["|".join(f"{x} {word}".strip() for x in each.split("|")) for each in _DEGREES]

    neither = f"neither|neither {low} nor {high}|neither {high} nor {low}"
    middle = f"neutral|undecided|same|unchanged|no change|{neither}"
    return "<".join([*side(low)[::-1], middle, *side(high)])


# Lowest first. Words joined by "|" stand at one height, so two of them settle no order.
_SCALES = (
    "none<very low<low<medium|mid|middle|moderate|intermediate|average|normal<high<very high",
    "lowest<lower<middle<upper|higher<highest",
    "none|absent<minimal<slight|mild|minor<moderate<severe|major<very severe<critical|extreme",
    "very poor|very bad<poor|bad<fair|average|ok|okay|neutral<good<very good<excellent",
    "never<rarely|seldom<sometimes|occasionally<often|frequently|usually<very often<always",
    "never<yearly<monthly<weekly<daily",
    "not at all<slightly|a little<somewhat|moderately<quite a bit<very|very much|a lot<extremely",
    "none<little|a little|few<some<much|many|a lot|lots|marked",
    "extra small|xs<small|s<medium|m<large|l<extra large|xl",
    "none<light<moderate|medium<heavy",
    "weak<moderate|medium<strong",
    "easy<moderate|medium<hard|difficult",
    "below average<average<above average",
    "no<maybe<yes",
    "none<primary<secondary<tertiary",
    "bronze<silver<gold<platinum",
    "beginner|novice<intermediate<advanced<expert",
    "first<second<third<fourth<fifth",
    "i<ii<iii<iv<v<vi",
    *(_two_sided(*pair) for pair in _OPPOSITES),
)
_HEIGHTS = [
    {word: height for height, step in enumerate(scale.split("<")) for word in step.split("|")}
    for scale in _SCALES
]
_NUMBER = re.compile(r"(?:(?<![\w\s])-|^-)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")
# As in "1 = poor", but not "2-day".
_CODED = re.compile(r"\(?(-?\d+)\s*[-–.:=)_]\s*(?!min|hour|day|week|month|year)[^\W\d]")
_UNDER = re.compile(r"<|≤|\b(?:under|below|less than|up to|or less|or fewer)\b")
_OVER = re.compile(r">|≥|\+|\b(?:over|above|more than|or more|or older)\b")


def evident_order(names: Sequence[str]) -> tuple[str, ...] | None:
    """Lowest first, if the names leave no doubt."""
    lowered = [name.casefold().strip() for name in names]
    for heights in (_codes(lowered), _amounts(lowered), *_scale_heights(lowered)):
        if len(set(heights)) == len(names):
            return tuple(name for _, name in sorted(zip(heights, names, strict=True)))
    return None


def _codes(names: list[str]) -> list[float]:
    return [float(found[1]) for name in names if (found := _CODED.match(name))]


def _amounts(names: list[str]) -> list[float]:
    """Of numbers and ranges, as long as they have one unit: "2 days" is less than "1 week"."""
    units, heights = set(), []
    for name in names:
        if found := _NUMBER.search(name):
            nudge = bool(_OVER.search(name)) - bool(_UNDER.search(name))
            heights.append(float(found[0].replace(",", "")) + 1e-6 * nudge)
            words = re.findall(r"[^\W\d_]+", _OVER.sub(" ", _UNDER.sub(" ", name)))
            units.add(frozenset(word.removesuffix("s") for word in words) - {"to", "and"})
    return heights if len(units) == 1 else []


def _scale_heights(names: list[str]) -> list[list[float]]:
    """As they stand, and without a word that all have, as in "low risk" or "stage II"."""
    words = [re.findall(r"[^\W_]+", name) for name in names]
    shared = set.intersection(*map(set, words)) if words else set()
    return [
        [heights[phrase] for phrase in phrases if phrase in heights]
        for spared in (set(), shared)
        for phrases in [[" ".join(word for word in each if word not in spared) for each in words]]
        for heights in _HEIGHTS
    ]
