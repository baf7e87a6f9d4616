"""A LaTeX document, with booktabs tables that go on over pages."""

from typing import BinaryIO

from core.export.figure import TEXT_WIDTH
from core.export.grids import FONT_SIZE, PADDING, Grid
from core.export.latex_text import escaped, needs_system_fonts
from core.export.lines import one_line
from core.export.paper import Heading, Item, Paragraph, Plate, laid_out
from core.report.blocks import Report

_HEADINGS = ("section", "subsection", "subsubsection")
_PREAMBLE = rf"""\documentclass[11pt,a4paper]{{article}}
\usepackage[textwidth={TEXT_WIDTH}pt,vmargin=25mm]{{geometry}}
\usepackage{{iftex,array,booktabs,longtable,graphicx,float}}
\ifPDFTeX\usepackage[T1]{{fontenc}}\usepackage{{lmodern}}\else\usepackage{{fontspec}}\fi
\usepackage[labelfont=bf,textfont=it,labelsep=newline,singlelinecheck=false,skip=4pt]{{caption}}
\setlength{{\parindent}}{{0pt}}\setlength{{\parskip}}{{6pt}}\setlength{{\emergencystretch}}{{3em}}
\setlength{{\LTleft}}{{0pt}}\setlength{{\LTcapwidth}}{{\textwidth}}\setlength{{\LTpost}}{{2pt}}
\raggedbottom
"""
_SYSTEM_FONTS = r"""\usepackage{fontspec}\TeXXeTstate=1
\providecommand{\foreign}[3]{{\leavevmode\fontspec{#1}[#2]#3}}
"""
_ENGINE = "% !TeX program = xelatex\n% Some names need system fonts, and so XeLaTeX.\n"


def write(report: Report, stream: BinaryIO, figure_files: str = "") -> None:
    """`figure_files` is where the figures are, with {} for the number."""
    title = rf"{{\LARGE\bfseries\raggedright {escaped(one_line(report.title))}\par}}"
    items = laid_out(report, figures=bool(figure_files))
    body = "\n\n".join([title, escaped(report.status), *(markup(i, figure_files) for i in items)])
    preamble = _ENGINE + _PREAMBLE + _SYSTEM_FONTS if needs_system_fonts(body) else _PREAMBLE
    stream.write(f"{preamble}\\begin{{document}}\n{body}\n\n\\end{{document}}\n".encode())


def fragment(report: Report) -> str:
    """For pasting into another document, after a comment on what its preamble needs."""
    body = "\n\n".join(map(markup, laid_out(report, figures=False)))
    needs = "Needs \\usepackage{array,booktabs,longtable,float,caption}\n"
    if needs_system_fonts(body):
        needs += f"and XeLaTeX with\n{_SYSTEM_FONTS}"
    return "".join(f"% {line}\n" for line in needs.splitlines()) + body + "\n"


def markup(item: Item, figure_files: str = "") -> str:
    match item:
        case Heading():
            return rf"\{_HEADINGS[item.level - 1]}*{{{escaped(item.text)}}}"
        case Paragraph():
            return (rf"\textbf{{{escaped(item.lead)}}} " if item.lead else "") + escaped(item.text)
        case Grid():
            return _table(item)
        case Plate():
            width, path = item.size[0] / TEXT_WIDTH, figure_files.format(item.number)
            return (
                f"\\begin{{figure}}[H]\n\\caption[]{{{escaped(item.title)}}}\n"
                f"\\includegraphics[width={width:.2f}\\linewidth]{{{path}}}\n\\end{{figure}}"
            )


def _table(grid: Grid) -> str:
    columns = "".join(
        rf">{{\ragged{'right' if column.indents is None else 'left'}\arraybackslash}}"
        rf"p{{\dimexpr{column.width * FONT_SIZE / TEXT_WIDTH - 0.0005:.3f}\linewidth-2\tabcolsep}}"
        "\n"
        for column in grid.columns
    )
    title = escaped(grid.title)
    caption = rf"\caption*{{{title} (continued)}}" if grid.continued else rf"\caption[]{{{title}}}"
    head = [r"\toprule", _row(grid, None)]
    rows = [_row(grid, row) for row in range(grid.row_count)]
    look = rf"\footnotesize\setlength{{\tabcolsep}}{{{0.7 * PADDING:.2f}em}}"
    note = [rf"\par\smallskip\textit{{Note.}} {escaped(grid.note)}"] if grid.note else []
    if grid.is_short:
        table = [rf"\begin{{tabular}}{{{columns}}}", *head, *rows, r"\bottomrule", r"\end{tabular}"]
        return "\n".join([r"\begin{table}[H]", caption, look, *table, *note, r"\end{table}"])
    heads = [rf"{caption}\\", *head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule\endfoot"]
    table = [rf"\begin{{longtable}}{{{columns}}}", *heads, *rows, r"\end{longtable}"]
    uncounted = [r"\addtocounter{table}{-1}"] * grid.continued
    return "\n".join([rf"\begingroup{look}", *table, *uncounted, *note, r"\par\endgroup"])


def _row(grid: Grid, row: int | None) -> str:
    cells = (
        escaped(text) + (rf"\hspace*{{{indent:.2f}em}}\null" if indent and text else "")
        for text, indent in grid.row(row)
    )
    return " & ".join(cells) + r" \\" + "\n\\midrule" * grid.is_ruled_below(row)
