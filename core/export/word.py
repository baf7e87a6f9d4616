"""A Word document, with native tables that are ruled as in a journal."""

from datetime import UTC, datetime
from functools import partial
from io import BytesIO
from typing import Any, BinaryIO
from xml.sax.saxutils import escape

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor

from core.export.figure import TEXT_WIDTH, render
from core.export.grids import FONT_SIZE, PADDING, Grid
from core.export.lines import one_line
from core.export.paper import RIGHT_TO_LEFT, Heading, Paragraph, Plate, laid_out, with_symbols
from core.progress import checkpoint
from core.report.blocks import Report

_TWIPS_IN_AN_EM = 20 * FONT_SIZE
_BOLD, _ITALIC = "<w:b/>", "<w:i/>"
_STYLES = {  # size, space before and after
    "Normal": (11, 0, 7),
    "Title": (19, 0, 6),
    "Heading 1": (15, 18, 6),
    "Heading 2": (12, 14, 4),
    "Heading 3": (11, 12, 4),
    "Caption": (10, 14, 4),
    "Table Text": (FONT_SIZE, 2, 2),
    "Table Note": (FONT_SIZE, 4, 12),
}


def write(report: Report, stream: BinaryIO) -> None:
    document: Any = Document()
    _set_up(document, title := one_line(report.title))
    end = document.element.body.sectPr

    def add(xml: str) -> None:
        for element in list(parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>")):
            end.addprevious(element)

    add(_paragraph("Title", _runs(title)))
    add(_paragraph("Normal", _runs(report.status)) if report.status else "")
    for item in laid_out(report):
        match item:
            case Heading():
                add(_paragraph(f"Heading{item.level}", _runs(item.text)))
            case Paragraph():
                lead = _runs(f"{item.lead} ", _BOLD) if item.lead else ""
                add(_paragraph("Normal", lead + _runs(item.text)))
            case Grid():
                note = _runs("Note. ", _ITALIC) + _runs(item.note) if item.note else ""
                add(_caption("Table", item.number, item.title, item.continued))
                add(_table(item) + _paragraph("TableNote", note, "<w:keepLines/>"))
            case Plate():
                add(_caption("Figure", item.number, item.title))
                image = BytesIO(render(item.picture, "png", item.size, titled=False))
                picture = document.add_picture(image, width=Pt(item.size[0]))
                picture._inline.docPr.set("descr", item.title)
    document.save(stream)


def _set_up(document: Any, title: str) -> None:
    properties = document.core_properties
    properties.title, properties.author, properties.comments = title[:255], "", ""
    properties.created = properties.modified = datetime.now(UTC)  # the template's are from 2013
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = (Mm(210) - Pt(TEXT_WIDTH)) // 2
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{_field('PAGE', 1)}</w:p>"))
    for name, (size, before, after) in _STYLES.items():
        if name not in document.styles:
            added = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            added.base_style = document.styles["Normal"]
        style = document.styles[name]
        for decoration in style.element.xpath("w:rPr|w:pPr/w:pBdr"):
            decoration.getparent().remove(decoration)
        font, spacing = style.font, style.paragraph_format
        font.name, font.size, font.color.rgb = "Times New Roman", Pt(size), RGBColor(0, 0, 0)
        font.bold = name.startswith(("Title", "Heading"))
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.0


def _caption(kind: str, number: int, title: str, continued: bool = False) -> str:
    """Numbered by a field, so that Word renumbers it in the paper that it is pasted into."""
    counter = _field(f"SEQ {kind} \\* ARABIC" + " \\c" * continued, number, _BOLD)
    label = _runs(f"{kind} ", _BOLD) + counter + _runs(" (continued)" * continued, _BOLD)
    runs = f"{label}<w:r><w:br/></w:r>{_runs(title, _ITALIC)}"
    return _paragraph("Caption", runs, "<w:keepNext/><w:keepLines/>")


def _table(grid: Grid) -> str:
    widths = [round(column.width * _TWIPS_IN_AN_EM) for column in grid.columns]
    margin = f'w:w="{PADDING * _TWIPS_IN_AN_EM:.0f}" w:type="dxa"'
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f'<w:tblInd w:w="{PADDING * _TWIPS_IN_AN_EM:.0f}" w:type="dxa"/>'
        f"<w:tblBorders>{_rule('top', 8)}{_rule('bottom', 8)}</w:tblBorders>"
        '<w:tblLayout w:type="fixed"/>'
        f"<w:tblCellMar><w:left {margin}/><w:right {margin}/></w:tblCellMar></w:tblPr><w:tblGrid>"
        + "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        + "</w:tblGrid>"
        + "".join(_row(grid, row, widths) for row in [None, *range(grid.row_count)])
        + "</w:tbl>"
    )


def _row(grid: Grid, row: int | None, widths: list[int]) -> str:
    """Indents align the points, since a decimal tab follows the reader's regional settings."""
    checkpoint()
    frame = f"<w:tcBorders>{_rule('bottom', 4)}</w:tcBorders>" * grid.is_ruled_below(row)
    frame += '<w:vAlign w:val="bottom"/>' * (row is None)
    together = grid.is_short or row in (None, grid.row_count - 1)
    cells = []
    for (text, indent), width in zip(grid.row(row), widths, strict=True):
        look = "<w:keepNext/>" * together
        if indent is not None:
            look += f'<w:ind w:right="{indent * _TWIPS_IN_AN_EM:.0f}"/><w:jc w:val="right"/>'
        cells.append(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{frame}</w:tcPr>'
            f"{_paragraph('TableText', _runs(text), look)}</w:tc>"
        )
    repeated = "<w:tblHeader/>" * (row is None)
    return f"<w:tr><w:trPr><w:cantSplit/>{repeated}</w:trPr>{''.join(cells)}</w:tr>"


def _rule(side: str, eighths: int) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="0" w:color="000000"/>'


def _paragraph(style: str, runs: str, look: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{look}</w:pPr>{runs}</w:p>'


def _field(instruction: str, value: int, look: str = "") -> str:
    return f'<w:fldSimple w:instr="{instruction}">{_runs(str(value), look)}</w:fldSimple>'


def _runs(text: str, look: str = "") -> str:
    return with_symbols(text, partial(_directed, look), partial(_directed, look or _ITALIC))


def _directed(look: str, text: str) -> str:
    """The mark after an Arabic name keeps the numbers that follow it in their place."""
    parts = RIGHT_TO_LEFT.split(text)
    parts[2::2] = ["\N{LEFT-TO-RIGHT MARK}" + part if part else "" for part in parts[2::2]]
    return "".join(
        f"<w:r><w:rPr>{look}{'<w:rtl/>' * (position % 2)}</w:rPr>"
        f'<w:t xml:space="preserve">{escape(part)}</w:t></w:r>'
        for position, part in enumerate(parts)
        if part
    )
