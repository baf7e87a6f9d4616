"""One table for pasting: HTML for word processors, and tabbed text for everything else."""

import csv
from collections.abc import Iterator
from html import escape
from importlib import import_module
from io import StringIO

from core.errors import UserError
from core.export.cells import Value, values
from core.export.spreadsheets import display_code, inert
from core.export.text import one_line
from core.report.blocks import Format, Report, Table
from core.report.formatting import ABSENT, MINUS, FieldFormat, table_notes

MOST_CELLS = 20_000
_TEXT = FieldFormat(Format.TEXT, 0)
_RULE = "1px solid black"

Row = list[tuple[Value, FieldFormat]]


def tabbed_text(table: Table) -> str:
    def shown(value: Value, style: FieldFormat) -> str:
        if isinstance(value, str):
            return inert(one_line(value))
        return _shown(value, style).replace("\N{NBSP}" if style.style.decimal_comma else ",", "")

    text = StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([shown(*cell) for cell in row] for row in _rows(table))
    return text.getvalue()


def html_table(table: Table) -> str:
    rows = list(_rows(table))
    lines = []
    for position, row in enumerate(rows):
        heading = position == 0 and not table.record
        look = f"border-top:{_RULE};" if position == 0 else ""
        look += f"border-bottom:{_RULE};" if heading or position == len(rows) - 1 else ""
        cells = (_html_cell("th" if heading else "td", look, *cell) for cell in row)
        lines.append(f"<tr>{''.join(cells)}</tr>")
    notes = "".join(f"<p><small>{escape(inert(note))}</small></p>" for note in table_notes(table))
    return (
        '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="utf-8"></head>'
        f"<body><p><b>{escape(inert(table.title))}</b></p>"
        f'<table style="border-collapse:collapse">{"".join(lines)}</table>{notes}</body></html>'
    )


def marked_up(table: Table, markup: str) -> str:
    """In "latex" or "markdown", to paste into a longer text."""
    _check_size(table)
    return str(import_module(f"core.export.{markup}").fragment(Report("", [table])))


def _html_cell(tag: str, look: str, value: Value, style: FieldFormat) -> str:
    """The attributes tell Excel and LibreOffice a number's every digit, and that text is text."""
    code, exact = "@", ""
    if isinstance(value, int | float):
        code, exact = display_code(style, value), f' x:num="{value!r}" sdval="{value!r}"'
    side = "left" if style.format is Format.TEXT else "right"
    look += f"padding:2px 8px;text-align:{side};mso-number-format:'{code}'"
    attributes = f'style="{escape(look)}" sdnum="1033;1033;{escape(code)}"{exact}'
    return f"<{tag} {attributes}>{escape(_shown(value, style))}</{tag}>"


def _shown(value: Value, style: FieldFormat) -> str:
    """As on screen, but with the minus sign and exponent that spreadsheets can read."""
    if value is None or isinstance(value, str):
        return value or ""
    if style.decimals_for(value) is None:
        return f"{value:.2E}".replace(".", "," if style.style.decimal_comma else ".")
    return style.text(value).replace(MINUS, "-")


def _check_size(table: Table) -> None:
    if table.row_count * len(table.shown_fields) > MOST_CELLS:
        raise UserError(
            f"“{table.title}” has over {MOST_CELLS:,} cells, too many to copy. Use Export instead."
        )


def _rows(table: Table) -> Iterator[Row]:
    _check_size(table)
    fields = table.shown_fields
    styles = [FieldFormat.of(field) for field in fields]
    columns = [values(field, absent=ABSENT) for field in fields]
    if table.record:
        for field, (value,), style in zip(fields, columns, styles, strict=True):
            if value is not None:
                yield [(field.heading, _TEXT), (value, style)]
    else:
        for row in [[field.heading for field in fields], *zip(*columns, strict=True)]:
            yield list(zip(row, styles, strict=True))
