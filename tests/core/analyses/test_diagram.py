from itertools import combinations

import msgspec
import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from core.causal import editing
from core.causal.matching import adjustment_notices
from core.data.source import Source
from core.data.steps import DeleteColumn, Rename
from core.engine import Engine, Request
from core.errors import UserError
from core.export.figure import render
from core.formula.terms import parse_formula
from core.models.spec import ModelSpec, Penalty, Selection, Zeros
from core.options import Diagram, Model
from core.project.document import Document, Recipe
from core.project.preparing import add_step
from core.project.storage import load_project, save_project
from core.report.blocks import Notice
from core.report.figures import Figure
from core.report.network import arrow_shape
from core.report.shapes import Box
from core.views import views_of
from tests.core.export import readers
from tests.frames import dataset_of

NAMES = ["x", "y", "a", "b", "c", "m", "d", *(f"v{number}" for number in range(48))]
FRAME = pd.DataFrame(np.random.default_rng(1).normal(size=(60, len(NAMES))), columns=NAMES)
SOURCE = Source(dataset_of(FRAME.assign(event=["no", "yes"] * 30)), "Test")
EVERYTHING = "x>m m>y m>d a>x a>y x>c U>c U>y"


def drawn(arrows, outcome="y"):
    """Capitals are unmeasured."""
    pairs, diagram = [arrow.split(">") for arrow in arrows.split()], Diagram()
    for name in dict.fromkeys(["x", outcome, *(name for pair in pairs for name in pair)]):
        if name.isupper():
            diagram = editing.add_unmeasured(diagram, name)
        else:
            diagram = editing.add_columns(diagram, [name])
    ids = {name: id for id, name in diagram.names.items()}
    for cause, effect in pairs:
        diagram = editing.add_arrow(diagram, ids[cause], ids[effect])
    return replace(diagram, exposure=1, outcome=2)


def document_of(*analyses):
    document = Document(Recipe(SOURCE))
    for analysis in analyses:
        document = document.adding(analysis)
    return document


def last_report(document):
    entry = document.entries[-1]
    return Engine().report(Request.of(document, entry, views_of(entry.analysis)[0]))


def verdicts(arrows, spec, **options):
    if isinstance(spec, str):
        spec = ModelSpec(*parse_formula(spec, NAMES), **options)
    report = last_report(document_of(drawn(arrows), Model(spec)))
    return [notice for notice in report.find(Notice) if notice.code.startswith("adjustment")]


def test_each_path_is_read():
    paths = last_report(document_of(drawn(f"{EVERYTHING} x>y"))).table("paths")
    assert set(zip(paths["path"], paths["roles"], paths["state"], strict=True)) == {
        ("x → y", "direct effect", "Open, causal"),
        ("x → m → y", "mediator: m", "Open, causal"),
        ("x ← a → y", "confounder: a", "Open, biasing"),
        ("x → c ← U → y", "collider: c", "Closed"),
    }


def test_the_figure_names_the_roles():
    (figure,) = last_report(document_of(drawn(f"{EVERYTHING} b>x b>m V>x V>y"))).find(Figure)
    captions = {node.text: node.caption for node in figure.nodes.values()}
    assert [captions[name] for name in "macdUV"] == [
        *("mediator", "confounder", "collider", "", "unmeasured", "confounder, unmeasured")
    ]
    (figure,) = last_report(document_of(drawn("x>m m>y a>m a>y"))).find(Figure)
    assert figure.roles == {"m": "several roles"}


@pytest.mark.parametrize(
    ("formula", "zeros", "fault", "remedy"),
    [
        ("y ~ x + (1 | a)", None, "Random effects for “a” leave x ← a → y partly open", "Add a"),
        ("y ~ x + a + (1 | m)", None, "“m” blocks", "Remove m"),
        ("y ~ x + m + (1 | a)", None, "“m” blocks", "Add a; remove m"),
        ("y ~ x + a", "y ~ m", "“m” blocks", "Remove m"),
        ("y ~ x + a + c", "y ~ x", "“c” opens", "Add a; remove c"),
        ("y ~ a", "y ~ x", "is left open", "Add a"),
    ],
)
def test_groups_and_zero_parts_are_checked_and_mended_in_one_click(formula, zeros, fault, remedy):
    entries = document_of(drawn(EVERYTHING)).entries
    part = zeros and Zeros(part=parse_formula(zeros, NAMES)[1])
    spec = ModelSpec(*parse_formula(formula, NAMES), zeros=part)
    (warning,) = adjustment_notices(spec, entries, SOURCE.data)
    assert fault in warning.message and warning.remedies[0].label == remedy
    (mended,) = adjustment_notices(warning.remedies[0].action, entries, SOURCE.data)
    assert mended.severity == "good"


def test_each_set_builds_its_model_in_the_family_of_the_outcome():
    report = last_report(document_of(drawn("x>event a>x b>a b>event", "event")))
    assert report.table("adjustment_sets")["variables"] == ["a", "b"]
    specs = [button.action.make().analysis.spec for button in report.find(Notice)[0].remedies]
    assert [spec.main.predictors for spec in specs] == [("x", "a"), ("x", "b")]
    assert {spec.family for spec in specs} == {"binomial"}


@pytest.mark.parametrize(
    ("arrows", "reason"),
    [
        ("x>y U>x U>y", "x ← U → y cannot be closed: “U” is unmeasured"),
        ("y>x", "The outcome causes the exposure"),
        ("x>m m>y U>x U>m", "“m” is part of the effect"),
        ("x>y c>x c>y U>x U>c V>c V>y", "opens x ← U → c ← V → y at “c”"),
    ],
)
def test_the_lack_of_a_set_is_explained(arrows, reason):
    for (notice,) in (
        last_report(document_of(drawn(arrows))).find(Notice),
        verdicts(arrows, "y~x"),
    ):
        assert reason in notice.message and notice.severity == "warning" and not notice.remedies


@pytest.mark.parametrize(
    ("formula", "fault", "remedy"),
    [
        ("y ~ x", "x ← a → y is left open", "Add a"),
        ("y ~ x + x:a", "x ← a → y is left open", "Add a"),
        ("y ~ x + a + c", "Adjusting for “c” opens x → c ← U → y", "Remove c"),
        ("y ~ x + a + I(m^2)", "“m” blocks x → m → y", "Remove m"),
        (
            "exp(y) ~ x + d",
            "“d” is an effect of “m”, so it partly blocks x → m → y",
            "Add a; remove d",
        ),
    ],
)
def test_a_model_is_warned_and_the_remedy_mends_it(formula, fault, remedy):
    (warning,) = verdicts(EVERYTHING, formula)
    assert fault in warning.message and warning.remedies[0].label == remedy
    assert verdicts(EVERYTHING, warning.remedies[0].action)[0].severity == "good"


@pytest.mark.parametrize("option", [{"penalty": Penalty()}, {"selection": Selection()}])
def test_a_confounder_that_may_be_dropped_or_shrunk_is_no_adjustment(option):
    (warning,) = verdicts(EVERYTHING, "y ~ x + a", **option)
    assert warning.severity == "warning" and "x ← a → y" in warning.message


def test_other_questions_are_left_alone_and_undrawn_covariates_are_not_vouched_for():
    assert not verdicts(EVERYTHING, "y ~ a") and not verdicts(EVERYTHING, "m ~ x")
    assert "does not have “b”" in verdicts(EVERYTHING, "y ~ x + a + b")[0].message


def test_it_follows_a_rename_and_takes_a_deleted_column_as_unmeasured():
    document = add_step(document_of(drawn(EVERYTHING)), Rename("a", "age"))
    (answer,) = last_report(document).find(Notice)
    assert answer.title == "Adjust for age" and "Leave out “m”, “d” and “c”" in answer.message
    notices = last_report(add_step(document, DeleteColumn("age"))).find(Notice)
    assert [notice.code for notice in notices] == ["gone", "no_adjustment_set"]


def test_it_is_saved_with_the_project(tmp_path):
    document = document_of(drawn(EVERYTHING))
    save_project(document, path := tmp_path / "work.fitbench")
    assert load_project(path).entries == document.entries


def test_cycles_are_refused_when_drawn_and_when_read():
    with pytest.raises(UserError, match="y → x → m → y"):
        drawn("x>m m>y y>x")
    stored = msgspec.to_builtins(diagram := drawn("x>y"))
    assert msgspec.convert(stored, Diagram) == diagram
    for damage in ({"arrows": [[1, 2], [2, 1]]}, {"arrows": [[1, 9]]}, {"outcome": 1}):
        with pytest.raises(msgspec.ValidationError):
            msgspec.convert(stored | damage, Diagram)


def test_the_largest_diagrams_say_what_is_not_listed():
    ladders = " ".join(f"v{n}>x v{n + 24}>v{n} v{n + 24}>y" for n in range(24))
    diagram = drawn(ladders)
    assert (
        "12 smallest of the first 200"
        in last_report(document_of(diagram)).table("adjustment_sets").notes[0]
    )
    with pytest.raises(UserError, match="at most 50 variables"):
        editing.add_columns(diagram, ["a"])
    dense = drawn(" ".join(map(">".join, combinations([*NAMES[7:17], "x", "y"], 2))))
    assert "100 shortest" in last_report(document_of(dense)).table("paths").notes[1]


def test_the_figure_keeps_names_as_text():
    diagram = editing.add_unmeasured(drawn(EVERYTHING), "<b>$R&D$")
    (figure,) = last_report(document_of(diagram)).find(Figure)
    assert "&lt;b&gt;$R&amp;D$" in render(figure, "svg").decode()
    assert {"<b>$R&D$", "exposure", "unmeasured"} <= set(
        readers.pdf_text(render(figure, "pdf")).split()
    )
    assert render(figure, "png").startswith(b"\x89PNG")


def test_an_arrow_goes_round_a_box_in_its_way():
    boxes = [Box(left, 100, 60, 30) for left in (0, 200, 400)]
    shaft, head = arrow_shape(boxes[0], boxes[2], np.array(boxes), (500, 250))
    assert not any(boxes[1].meets(Box(x, y, 0, 0)) for x, y in shaft)
    assert boxes[2].meets(Box.around(*head[0], 10, 10))
