"""What a journal asks of a table: a rule above its footer, and APA's bare points."""

from io import BytesIO
from itertools import pairwise

from docx import Document

from core.engine import Engine
from core.explain.card.keeping import kept, shown
from core.export import html, latex, word
from core.models.scoring.frozen import Chapter
from core.options import Comparison
from core.report.blocks import Report
from core.report.formatting import field_texts
from core.report.style import PRESETS, styling
from tests.validating import document_of, model_of, patients, request_of, tab

FRAME = patients()
MODELS = [model_of(FRAME, formula) for formula in ("event ~ a", "event ~ a + b")]


def written(exporter):
    request = request_of(document_of(FRAME, *MODELS, Comparison()), "comparison")
    stream = BytesIO()
    exporter.write(Report("Models", [Engine().report(request).table("side_by_side")]), stream)
    return stream


def test_word_rules_off_the_footer_of_models_side_by_side():
    rows = Document(written(word)).tables[0].rows
    below = [place + 1 for place, row in enumerate(rows) if row._tr.xpath(".//w:tcBorders")]
    assert [rows[place].cells[0].text for place in below] == ["a", "Rows"]


def test_so_do_latex_and_html():
    assert "\\midrule\nRows" in written(latex).getvalue().decode()
    rows = written(html).getvalue().decode().split("<tr>")
    assert "border-bottom" in next(a for a, b in pairwise(rows) if ">Rows<" in b)


def test_a_card_drops_the_zero_of_its_auc_under_apa():
    table = tab(FRAME, MODELS[0]).table("performance")
    _, restored = shown((Chapter("Performance", tuple(kept([table]))),))
    with styling(PRESETS["apa"]):
        lines = {line[0]: line[1] for line in zip(*map(field_texts, restored.fields), strict=True)}
    assert lines["AUC"].startswith(".")
    assert lines["Log loss"].startswith("0.")
