"""Reads each format back with code that is not ours: a file's tables, as rows of texts."""

import csv
import re
import shutil
import subprocess
import unicodedata
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from openpyxl import load_workbook

NUMBER = re.compile(r"(?<![\w.])[−-]?\d*[\d,]*\.?\d+(?: × 10[⁻⁰¹²³⁴-⁹]+)?")


def _tables(soup, table, row, cell):
    return [
        [[each.get_text() for each in line.find_all(cell)] for line in found.find_all(row)]
        for found in soup.find_all(table)
    ]


def html_tables(content):
    return _tables(BeautifulSoup(content, "html.parser"), "table", "tr", ["th", "td"])


def markdown_tables(content):
    return html_tables(MarkdownIt("commonmark").enable("table").render(content.decode()))


def word_tables(content):
    xml = ZipFile(BytesIO(content)).read("word/document.xml").decode().replace("\u200e", "")
    return _tables(BeautifulSoup(xml, "xml"), "tbl", "tr", "tc")


def xlsx_tables(content):
    return [[list(row) for row in sheet.values] for sheet in load_workbook(BytesIO(content))]


def csv_tables(content):
    return [list(csv.reader(StringIO(content.decode("utf-8-sig"), newline="")))]


PAGED = {"html": html_tables, "markdown": markdown_tables, "word": word_tables}


def run(program, *arguments, **options):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([program, *arguments], capture_output=True, timeout=80, **options)
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-2000:]
    return done.stdout.decode(errors="replace")


def pdf_text(content):
    """Poppler's reading, in which joined Arabic letters are ordinary ones again."""
    text = run("pdftotext", "-layout", "-", "-", input=content)
    joined = re.sub("[\u202a-\u202e]", "", text)
    return re.sub("[\ufb50-\ufefc]", lambda found: unicodedata.normalize("NFKC", found[0]), joined)


def compiled(tex):
    engine = "xelatex" if "TeX program = xelatex" in tex.read_text("utf-8") else "pdflatex"
    run(engine, "-interaction=nonstopmode", "-no-shell-escape", tex.name, cwd=tex.parent)
    log = tex.with_suffix(".log").read_text("utf-8", errors="replace")
    assert "Missing character" not in log and "Overfull \\hbox" not in log
    return tex.with_suffix(".pdf").read_bytes()


def numbers_in(text):
    """Each number with half a unit of its last digit."""
    for found in NUMBER.findall(text):
        digits, _, power = found.replace(",", "").replace("−", "-").partition(" × 10")
        scale = 10.0 ** int(unicodedata.normalize("NFKC", power).replace("−", "-") or 0)
        yield float(digits) * scale, 0.50001 * scale / 10 ** len(digits.partition(".")[2])
