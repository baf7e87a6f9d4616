"""The start of an export, as HTML that a simple viewer can show."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from io import BytesIO

from core.export import Exporter, html
from core.export.paper import laid_out
from core.report.blocks import Block, Report, Section, Table
from core.report.style import styling

MOST_ROWS = 40
_MOST_CHARACTERS = 60_000
_SCALE = 1.3


def preview(report: Report, exporter: Exporter) -> str:
    """Pages for a document or a workbook, and the text itself for a format that is read as text."""
    short = replace(report, blocks=_shortened(report.blocks))
    if exporter.printable and not exporter.markup:
        exporter.write(short, stream := BytesIO())
        text = stream.getvalue().decode("utf-8-sig")[:_MOST_CHARACTERS]
        return f'<pre style="font-size: 11px; color: #111">{escape(text)}</pre>'
    with styling(report.style):
        parts = (html.markup(item, "png", _SCALE) for item in laid_out(short))
        return html.opening(short) + "".join(parts)


def _shortened(blocks: Sequence[Block]) -> list[Block]:
    def short(block: Block) -> Block:
        if isinstance(block, Section):
            return replace(block, blocks=_shortened(block.blocks))
        if not isinstance(block, Table) or block.row_count <= MOST_ROWS:
            return block
        fields = [replace(field, cells=field.cells[:MOST_ROWS]) for field in block.fields]
        note = f"The preview shows {MOST_ROWS} of {block.row_count:,} rows."
        return replace(block, fields=fields, notes=[*block.notes, note])

    return list(map(short, blocks))
