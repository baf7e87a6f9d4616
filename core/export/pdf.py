"""A PDF document: ReportLab sets the pages, and the figures are laid on them as drawings."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any, BinaryIO

from pypdf import PdfReader, PdfWriter, Transformation
from reportlab import platypus
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle

from core.export.figure import TEXT_WIDTH, render
from core.export.grids import FONT_SIZE, PADDING, Grid
from core.export.lines import one_line
from core.export.paper import Heading, Item, Paragraph, Plate, laid_out
from core.export.pdf_text import BOLD, ITALIC, REGULAR, Typesetter
from core.progress import checkpoint, stage
from core.report.blocks import Report

_FRAME_PADDING = 6
_MARGIN = (A4[0] - TEXT_WIDTH) / 2 - _FRAME_PADDING
_HEADING_SIZES = (15, 12, 11)
_MISSING = (
    "Characters written as [U+…] are in no TrueType font on the computer that made this file. "
    "Install one for their script and export again, or export to Word or HTML."
)


def write(report: Report, stream: BinaryIO) -> None:
    story, title = _Story(), one_line(report.title)
    flowables = [story.text(title, BOLD, 19, spaceAfter=6), story.text(report.status)]
    waiting: list[Any] = []  # headings, which stay with what follows them
    with stage(0, 0.7):
        for item in laid_out(report):
            waiting += story.flowables(item)
            if not isinstance(item, Heading):
                long = isinstance(item, Grid) and not item.is_short
                start = [platypus.CondPageBreak(150), *waiting]
                flowables += start if long else [platypus.KeepTogether(waiting)]
                waiting = []
    if story.typesetter.missing:
        waiting.append(story.text(_MISSING, ITALIC, spaceBefore=18))
    pages = BytesIO()
    template = platypus.SimpleDocTemplate(
        pages, pagesize=A4, leftMargin=_MARGIN, rightMargin=_MARGIN, topMargin=56, bottomMargin=60
    )
    template.build([*flowables, *waiting], onFirstPage=_number, onLaterPages=_number)
    writer = PdfWriter(clone_from=pages)
    for gap in story.gaps:
        checkpoint()
        page, drawing = writer.pages[gap.page - 1], PdfReader(BytesIO(gap.drawing)).pages[0]
        page.merge_transformed_page(drawing, Transformation().translate(*gap.corner))
    for page_number in {gap.page for gap in story.gaps}:
        writer.pages[page_number - 1].compress_content_streams()
    writer.metadata = {"/Title": title, "/Creator": "Fitbench"}
    writer.write(finished := BytesIO())
    stream.write(finished.getvalue())


def _number(canvas: Any, template: Any) -> None:
    checkpoint()
    canvas.setFont(REGULAR, 10)
    canvas.drawCentredString(A4[0] / 2, 36, str(template.page))


class _Gap(platypus.Spacer):  # type: ignore[misc]
    """Keeps a figure's place, and learns where that is."""

    def __init__(self, plate: Plate) -> None:
        super().__init__(*plate.size)
        self.drawing = render(plate.picture, "pdf", plate.size, titled=False)

    def draw(self) -> None:
        self.page, self.corner = self.canv.getPageNumber(), self.canv.absolutePosition(0, 0)


class _Story:
    def __init__(self) -> None:
        self.typesetter = Typesetter()
        self.gaps: list[_Gap] = []

    def text(
        self, text: str, face: str = REGULAR, size: float = 11, lead: str = "", **look: float
    ) -> Any:
        """`lead` is markup that goes before the text."""
        look = {"spaceAfter": 6, **look}
        style = ParagraphStyle("", fontName=REGULAR, fontSize=size, leading=1.25 * size, **look)
        return platypus.Paragraph(lead + self.typesetter.markup(text, face), style)

    def flowables(self, item: Item) -> Iterator[Any]:
        markup = self.typesetter.markup
        match item:
            case Heading():
                yield self.text(item.text, BOLD, _HEADING_SIZES[item.level - 1], spaceBefore=14)
            case Paragraph():
                yield self.text(item.text, lead=markup(f"{item.lead} ".lstrip(), BOLD))
            case Grid():
                yield self._caption(item.label, item.title)
                yield self._table(item)
                if item.note:
                    lead = markup("Note. ", ITALIC)
                    yield self.text(item.note, REGULAR, FONT_SIZE, lead, spaceAfter=12)
            case Plate():
                self.gaps.append(_Gap(item))
                yield self._caption(f"Figure {item.number}", item.title)
                yield from (self.gaps[-1], platypus.Spacer(0, 6))

    def _caption(self, label: str, title: str) -> Any:
        lead = self.typesetter.markup(label, BOLD) + "<br/>"
        return self.text(title, ITALIC, 10, lead, spaceBefore=12, spaceAfter=4)

    def _table(self, grid: Grid) -> Any:
        def cell(text: str, indent: float | None) -> Any:
            checkpoint()
            side, gap = (TA_LEFT, 0.0) if indent is None else (TA_RIGHT, indent * FONT_SIZE)
            return self.text(text, size=FONT_SIZE, alignment=side, rightIndent=gap, spaceAfter=0)

        whole, heading = ((0, 0), (-1, -1)), ((0, 0), (-1, 0))
        look = [
            *((f"{side}PADDING", *whole, PADDING * FONT_SIZE) for side in ("LEFT", "RIGHT")),
            *((f"{side}PADDING", *whole, 2) for side in ("TOP", "BOTTOM")),
            ("VALIGN", *whole, "TOP"),
            ("VALIGN", *heading, "BOTTOM"),
            ("LINEABOVE", *heading, 0.9, "black"),
            ("LINEBELOW", *heading, 0.5, "black"),
            ("LINEBELOW", (0, -1), (-1, -1), 0.9, "black"),
        ]
        if last := grid.footer_from:
            look.append(("LINEBELOW", (0, last), (-1, last), 0.5, "black"))
        return platypus.LongTable(
            [[cell(*each) for each in grid.row(row)] for row in [None, *range(grid.row_count)]],
            [column.width * FONT_SIZE for column in grid.columns],
            style=look,
            repeatRows=1,
            splitInRow=1,
            hAlign="LEFT",
            spaceAfter=4 if grid.note else 12,
        )
