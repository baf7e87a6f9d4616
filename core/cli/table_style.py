"""The flags that choose how numbers are written."""

from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.report.style import Style


def add_style_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("table style (JSON ignores it)")
    group.add_argument("--style", choices=("standard", "apa"), help="a preset to start from")
    digits = group.add_mutually_exclusive_group()
    for flag, meaning in (("--digits", "significant digits"), ("--decimals", "decimals")):
        digits.add_argument(flag, type=int, choices=range(2, 9), metavar="2..8", help=meaning)
    group.add_argument("--p-values", choices=("threshold", "exact"), help="below 0.001")
    group.add_argument("--stars", choices=("usual", "all", "none"))
    group.add_argument("--uncertainty", choices=("both", "errors", "intervals"))
    switches = {
        "--leading-zero": "0.05 rather than .05, for p and r",
        "--labels": "variable labels in place of names",
        "--decimal-comma": "1,5 rather than 1.5",
    }
    for flag, meaning in switches.items():
        group.add_argument(flag, action=BooleanOptionalAction, help=meaning)


def chosen_style(arguments: Namespace, saved: Style) -> Style:
    from msgspec import structs

    from core.report.style import PRESETS

    style = PRESETS.get(arguments.style, saved)
    changes = {name: getattr(arguments, name, None) for name in style.__struct_fields__}
    if digits := arguments.digits or arguments.decimals:
        changes |= {"digits": digits, "fixed": bool(arguments.decimals)}
    return structs.replace(style, **{k: v for k, v in changes.items() if v is not None})
