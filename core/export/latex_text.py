"""Text for LaTeX in which nothing is a command."""

import re
import unicodedata
from itertools import groupby

from core.export.figure.fonts import fonts_for, spelt_out
from core.export.paper import RIGHT_TO_LEFT, with_symbols

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi mathit{o} pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega"
)
_MATHS = {
    **dict(zip(map(chr, range(ord("α"), ord("ω") + 1)), _GREEK.split(), strict=True)),
    "Δ": "Delta",
    "Σ": "Sigma",
    "×": "times",
    "√": "surd",
    "≤": "leq",
    "≥": "geq",
    "≠": "neq",
    "≈": "approx",
    "∞": "infty",
    "→": "rightarrow",
    "±": "pm",
    "·": "cdot",
    "÷": "div",
}
_SIGNS = {
    **{each: f"\\{each}" for each in "&%$#{}"},
    **{each: f"{{{each}}}" for each in "[]*"},  # which a line's end would take for its own
    **{each: f"$\\{name}$" for each, name in _MATHS.items()},
    "_": r"\_\allowbreak{}",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    "−": "$-$",
    "\N{NBSP}": "~",
    "\N{FIGURE SPACE}": "~",
}
_RAISED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_RAISED, "-0123456789")
_PUNCTUATION = "“”‘’–—…€"
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_LONGEST_WORD = 24
_FOREIGN = r"\foreign"


def escaped(text: str) -> str:
    return with_symbols(text, _escaped, r"\textit{{{}}}".format)


def _escaped(text: str) -> str:
    parts = RIGHT_TO_LEFT.split(unicodedata.normalize("NFC", text))
    return "".join(
        _in_its_font(part, backwards=True)
        if position % 2
        else " ".join(map(_word, part.split(" ")))
        for position, part in enumerate(parts)
    )


def needs_system_fonts(latex: str) -> bool:
    return _FOREIGN + "{" in latex


def _word(word: str) -> str:
    if len(word) > _LONGEST_WORD:
        starts = range(0, len(word), _LONGEST_WORD // 3)
        return r"\allowbreak{}".join(_word(word[at : at + _LONGEST_WORD // 3]) for at in starts)
    spelt = len(re.findall("[Ά-ώ]", word)) > 1  # a Greek word is text, and a lone letter a symbol

    def kind(character: str) -> str:
        if character in _RAISED:
            return "raised"
        known = character in _SIGNS and not (spelt and character.isalpha())
        return "plain" if known or character < "\u0180" or character in _PUNCTUATION else "foreign"

    runs = ((found, "".join(run)) for found, run in groupby(word, kind))
    return "".join(
        _plain(run)
        if found == "plain"
        else f"$^{{{run.translate(_LOWERED)}}}$"
        if found == "raised"
        else _in_its_font(run)
        for found, run in runs
    )


def _plain(text: str) -> str:
    return _LIGATURE.sub(r"\1\\/", "".join(_SIGNS.get(each, each) for each in text))


def _in_its_font(text: str, *, backwards: bool = False) -> str:
    if (codes := spelt_out(text)) != text:
        return _plain(codes)
    if not backwards:
        runs = groupby(text, lambda character: fonts_for(character)[-1].name)
        return "".join(f"{_FOREIGN}{{{_plain(font)}}}{{}}{{{''.join(run)}}}" for font, run in runs)
    script = "Arabic" if max(text) >= "\u0600" else "Hebrew"
    font = _plain(fonts_for(text)[-1].name)
    return rf"{_FOREIGN}{{{font}}}{{Script={script}}}{{\beginR {_plain(text)}\endR}}"
