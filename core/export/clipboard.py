"""One table for pasting: HTML for word processors, and tabbed text for everything else."""

import csv
from collections.abc import Iterator
from html import escape
from importlib import import_module
from io import StringIO

from core.data.guarding import inert
from core.errors import UserError
from core.export.cells import Value, sheet_values
from core.export.lines import one_line
from core.export.spreadsheets import part_code
from core.report.blocks import Format, Report, Table
from core.report.formatting import ABSENT, MINUS, SMALLEST_P, FieldFormat, table_notes
from core.report.numerals import Part

MOST_CELLS = 20_000
_TEXT = FieldFormat(Format.TEXT, 0)
_RULE = "1px solid black"

Row = list[tuple[Value | Part, FieldFormat]]


def tabbed_text(table: Table) -> str:
    def shown(value: Value | Part, style: FieldFormat) -> str:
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
        ruled = heading or position in (table.footer_from, len(rows) - 1)
        look += f"border-bottom:{_RULE};" if ruled else ""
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


def _html_cell(tag: str, look: str, value: Value | Part, style: FieldFormat) -> str:
    """The attributes tell Excel and LibreOffice what is a number, and that text is text."""
    code, excel, libre = "@", "", 'sdnum="1033;1033;@"'
    if isinstance(value, int | float | Part):
        part = value if isinstance(value, Part) else Part(value, style)
        code, excel = part_code(part), f' x:num="{part.value!r}"'
        if not part.after:  # Calc would drop the stars or brackets
            libre = f'sdnum="1033;1033;{escape(code)}" sdval="{_rounded(part)!r}"'
    side = "left" if style.format is Format.TEXT else "right"
    look += f"padding:2px 8px;text-align:{side};mso-number-format:'{code}'"
    return f'<{tag} style="{escape(look)}" {libre}{excel}>{escape(_shown(value, style))}</{tag}>'


def _rounded(part: Part) -> float:
    """Calc ignores the format of a pasted number, and shows one with every digit as ###."""
    value, format = part.value, part.format
    decimals = format.decimals_for(value)
    if decimals is None or (format.format is Format.P_VALUE and value < SMALLEST_P):
        return float(f"{value:.3g}")
    return round(value, decimals + 2 * (format.format is Format.PERCENT))


def _shown(value: Value | Part, style: FieldFormat) -> str:
    """As on screen, but with the minus sign and exponent that spreadsheets can read."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, Part):
        return value.before.strip() + _shown(value.value, value.format) + value.after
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
    columns = [sheet_values(field, absent=ABSENT) for field in fields]
    if table.record:
        for field, (value,), style in zip(fields, columns, styles, strict=True):
            if value is not None:
                yield [(field.heading, _TEXT), (value, style)]
    else:
        for row in [[field.heading for field in fields], *zip(*columns, strict=True)]:
            yield list(zip(row, styles, strict=True))
