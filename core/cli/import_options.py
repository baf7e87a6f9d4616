"""The import options, as flags that every subcommand with a data file takes."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from core.data.source import DATE_ORDERS, DECIMAL_MARKS, SEPARATORS, ImportOptions

_KINDS = ("numeric", "categorical", "date", "text")


def add_import_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "reading the file (worked out from it unless given)"
    ).add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--header-row", type=_row, metavar="N", help="the row with the names; 0 if there is none")
    add("--range", dest="cell_range", metavar="B4:H90", help="read only these cells")
    add("--separator", type=_separator, metavar="MARK", help="a character, or tab, space, ...")
    add("--decimal", choices=list(DECIMAL_MARKS), metavar="MARK", help="the decimal mark: . or ,")
    add("--date-order", choices=list(DATE_ORDERS), help="how to read 03/04/2024")
    add("--encoding", metavar="NAME", help="such as windows-1250 or shift_jis")
    add("--missing-code", action="append", default=[], metavar="TEXT", help="also means missing")
    for flag, parse, metavar, meaning in (
        ("--kind", _kind, "COL=KIND", ", ".join(_KINDS)),
        ("--missing-in", _pair, "COL=TEXT", "means missing in that column"),
        ("--keep-level", _pair, "COL=TEXT", "is a value in that column, not missing"),
    ):
        add(flag, type=parse, action="append", default=[], metavar=metavar, help=meaning)
    add(
        "--merge-case", action="append", default=[], metavar="COL", help="Yes and yes are one level"
    )
    add("--plain-quotes", action="store_true", help="quotation marks are ordinary characters")
    add("--keep-notes", action="store_true", help="every row below the header is data")
    add("--keep-codes", action="store_true", help="even a plain -999 is a number, not missing")
    add("--keep-tables", action="store_true", help="read on into any table below the first")
    for flag, drop, meaning in (
        ("--drop-totals", True, "leave out even rows that only may be totals"),
        ("--keep-totals", False, "keep even rows that plainly are totals or averages"),
    ):
        add(flag, dest="drop_totals", action="store_const", const=drop, help=meaning)


def import_options(namespace: Namespace) -> ImportOptions:
    direct = set(ImportOptions.__struct_fields__) - {"missing", "columns"}
    options = ImportOptions(
        missing=tuple(namespace.missing_code), **{name: getattr(namespace, name) for name in direct}
    )
    for name, kind in namespace.kind:
        options = options.with_column(name, kind=kind)
    for name, text in namespace.missing_in:
        options = options.with_column(name, missing=(*options.column(name).missing, text))
    for name, text in namespace.keep_level:
        options = options.with_column(name, kept=(*options.column(name).kept, text))
    for name in namespace.merge_case:
        options = options.with_column(name, merge_case=True)
    return options


def _row(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("give a row number, or 0 for no header")
    return int(text)


def _separator(text: str) -> str:
    return {"\\t": "\t", **{name: mark for mark, name in SEPARATORS.items()}}.get(text, text)


def _pair(text: str) -> tuple[str, str]:
    name, _, value = text.rpartition("=")
    if not name:
        raise ArgumentTypeError("write a column's name, then =, then the value")
    return name, value


def _kind(text: str) -> tuple[str, str]:
    name, kind = _pair(text)
    if kind not in _KINDS:
        raise ArgumentTypeError(f"the kinds are {', '.join(_KINDS)}")
    return name, kind
