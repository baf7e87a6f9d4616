"""One self-contained web page."""

from base64 import b64encode
from html import escape
from typing import BinaryIO

from core.export.figure import render
from core.export.grids import FONT_SIZE, PADDING, Grid
from core.export.lines import one_line
from core.export.paper import RIGHT_TO_LEFT, Heading, Item, Paragraph, Plate, laid_out, with_symbols
from core.report.blocks import Report

_SCALE = 1.6  # pixels on screen for a point on paper
_EM = FONT_SIZE * _SCALE
_LOOK = f"""
body {{ font-family: "Times New Roman", "Liberation Serif", FreeSerif, Times, serif;
  font-size: 17px; color: #111; background: #fff; max-width: 756px; margin: 40px auto;
  padding: 0 20px; overflow-wrap: anywhere; }}
h1, h2, h3, h4, .caption {{ break-after: avoid; }}
h1 {{ font-size: 28px; }} h2 {{ font-size: 22px; margin-top: 32px; }} h3 {{ font-size: 18px; }}
.caption {{ margin: 22px 0 6px 0; }}
.note {{ font-size: {_EM:.0f}px; margin: 6px 0 20px 0; }}
table {{ border-collapse: collapse; font-size: {_EM:.0f}px; margin-bottom: 4px; }}
th, td {{ padding: 3px {PADDING * _EM:.0f}px; vertical-align: top; box-sizing: border-box; }}
th {{ font-weight: normal; vertical-align: bottom; }}
img {{ max-width: 100%; object-fit: contain; }}
"""
_MEDIA = {"svg": "image/svg+xml", "png": "image/png"}


def write(report: Report, stream: BinaryIO) -> None:
    stream.write(opening(report).encode())
    for item in laid_out(report):
        stream.write(f"{markup(item)}\n".encode())
    stream.write(b"</body></html>\n")


def opening(report: Report) -> str:
    title = one_line(report.title)
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_LOOK}</style></head>\n"
        f"<body><h1>{_text(title)}</h1>\n"
    ) + (markup(Paragraph(report.status)) if report.status else "")


def markup(item: Item, picture_format: str = "svg", scale: float = _SCALE) -> str:
    match item:
        case Heading():
            return f"<h{item.level + 1}>{_text(item.text)}</h{item.level + 1}>"
        case Paragraph():
            lead = f"<b>{_text(item.lead)}</b> " if item.lead else ""
            return f"<p>{lead}{_text(item.text)}</p>"
        case Grid():
            return _table(item, scale)
        case Plate():
            picture = render(item.picture, picture_format, item.size, dpi=200, titled=False)
            width, height = (round(side * scale) for side in item.size)
            return (
                f"{_caption(f'Figure {item.number}', item.title)}"
                f'<div><img alt="{escape(item.title)}" width="{width}" height="{height}" '
                f'src="data:{_MEDIA[picture_format]};base64,{b64encode(picture).decode()}"></div>'
            )


def _table(grid: Grid, scale: float) -> str:
    def row(position: int | None) -> str:
        tag = "th" if position is None else "td"
        ruled = grid.is_ruled_below(position) or position == grid.row_count - 1
        cells = []
        for (text, indent), column in zip(grid.row(position), grid.columns, strict=True):
            look = f"padding-right: {(PADDING + indent) * round(_EM):.1f}px;" if indent else ""
            look += "border-top: 1px solid #111;" * (position is None)
            look += "border-bottom: 1px solid #111;" * ruled
            attributes = f' align="{"left" if indent is None else "right"}"'
            attributes += f' style="{look}"' if look else ""
            if position is None:
                attributes += f' scope="col" width="{column.width * FONT_SIZE * scale:.0f}"'
            cells.append(f"<{tag}{attributes}>{_text(text)}</{tag}>")
        return f"<tr>{''.join(cells)}</tr>\n"

    body = "".join(map(row, range(grid.row_count)))
    note = f'<p class="note"><i>Note.</i> {_text(grid.note)}</p>' if grid.note else ""
    return (
        f'{_caption(grid.label, grid.title)}\n<table aria-label="{escape(grid.title)}">'
        f"<thead>{row(None)}</thead><tbody>{body}</tbody></table>{note}"
    )


def _caption(label: str, title: str) -> str:
    return f'<p class="caption"><b>{label}</b><br><i>{_text(title)}</i></p>'


def _text(text: str) -> str:
    """Isolated, or an Arabic name would draw the numbers after it to its left."""
    return RIGHT_TO_LEFT.sub(r"<bdi>\1</bdi>", with_symbols(text, escape, "<i>{}</i>".format))
