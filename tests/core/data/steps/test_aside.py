import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.reading import read_table
from core.data.sketch import sketch_within
from core.data.source import ImportOptions, Source
from core.data.steps import Cut, Filter, PutAside, prepare
from core.data.steps.aside import rows_aside
from core.data.steps.preview import preview, value_counts
from core.formula.parser import parse_expression
from core.project.document import Document, Outline, Recipe
from core.project.replacing import with_source
from core.project.rereading import reread
from core.project.storage import load_project, save_project
from tests.frames import dataset_of
from tests.validating import document_of, patients


def aside(frame, *steps):
    return rows_aside(prepare(dataset_of(frame), steps).data)


@given(st.integers(40, 400), st.integers(5, 90), st.integers(0, 99))
def test_a_random_set_has_its_share_and_survives_new_rows_and_filters(rows, percent, seed):
    frame, step = pd.DataFrame({"x": np.arange(rows + 25.0)}), PutAside(percent=percent, seed=seed)
    chosen = aside(frame[:rows], step)
    assert abs(chosen.sum() - rows * percent / 100) <= 3
    odd = Filter(parse_expression("x %% 2 == 1", ["x"]))
    assert aside(frame, odd, step)[:rows].tolist() == chosen.tolist()


def test_groups_go_whole_however_the_rows_are_sorted():
    frame, step = patients(), PutAside("grouped", "site")
    sites = set(frame.site[aside(frame, step)])
    assert len(sites) == 4
    shuffled = frame.sample(frac=1, random_state=0)
    assert aside(shuffled, step).tolist() == shuffled.site.isin(sites).tolist()


def test_a_date_starts_it_and_rows_without_one_are_mentioned():
    frame = patients()
    frame.loc[399, "day"] = pd.NaT
    prepared = prepare(dataset_of(frame), [PutAside("time", "day", start="2024-06-01")])
    assert rows_aside(prepared.data).tolist() == (frame.day >= "2024-06-01").tolist()
    assert "missing in 1 row" in prepared.problems[0]


def test_sketches_and_previews_give_nothing_of_it_away():
    table = dataset_of(pd.DataFrame({"x": np.arange(10.0)}))
    data = prepare(table, [PutAside("time", "x", start="8")]).data
    assert sketch_within(data["x"], data).extent == "From 0 to 7"
    assert [line[-1] for line in preview(Cut("x", "half", groups=2), data).lines] == ["4", "4"]
    assert list(value_counts(data, "x"))[-1] == "7"


def under(document, frame):
    """The document with other data, the values of `a` in its test set, and the step's problem."""
    document = with_source(document, Source(dataset_of(frame), "Newer"))
    prepared = prepare(document.recipe.source.data, document.recipe.steps)
    return document, set(frame.a[rows_aside(prepared.data)]), prepared.problems.get(0, "")


@pytest.mark.parametrize("step", [PutAside(), PutAside("grouped", "site")])
def test_it_follows_its_records_into_other_data(step, tmp_path):
    frame, more = patients(), patients(200, seed=7)
    more["site"] = more.site.where(more.index < 50, "new " + more.site)
    document, first = document_of(frame, steps=[step]), frame[aside(frame, step)]
    newer = pd.concat([frame, more], ignore_index=True).sample(frac=1, random_state=0)
    document, tested, problem = under(document, newer.assign(extra=1.0))
    joining = more.a[more.site.isin(first.site)] if step.column else []
    assert (tested, problem) == ({*first.a, *joining}, "")
    _, tested, problem = under(document, frame.drop(first.index[:3]))
    assert tested == set(first.a[3:])
    assert "3 rows of the test set are gone" in problem
    save_project(document, tmp_path / "kept.fitbench")
    assert under(load_project(tmp_path / "kept.fitbench"), frame[::-1])[1:] == (set(first.a), "")


def test_unrelated_data_get_a_new_set_which_is_then_followed():
    other = patients(seed=9)
    document, tested, problem = under(document_of(patients(), steps=[PutAside()]), other)
    assert len(tested) == 80
    assert "drawn afresh" in problem
    assert under(document, other[::-1])[1:] == (tested, "")


def test_another_reading_keeps_it_and_the_outline():
    lines = ["g,x", "a,0", "Total,0", *(f"b,{x}" for x in range(1, 50))]
    source = read_table("\n".join(lines), ImportOptions(drop_totals=False))
    before = Document(Recipe(source, (PutAside(),)), outline=Outline(title="Mine"))
    after = reread(source, ImportOptions(drop_totals=True)).onto(before)
    old, new = (prepare(x.recipe.source.data, x.recipe.steps).data for x in (before, after))
    assert rows_aside(new).tolist() == np.delete(rows_aside(old), 1).tolist()
    assert after.outline == before.outline


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([PutAside(), PutAside(seed=2)], "already"),
        ([PutAside("time", "site", start="1")], "no order in time"),
        ([PutAside("time", "day", start="soon")], "as in 2024-06-09"),
        ([PutAside("time", "day", start="2030-01-01")], "no row aside"),
        ([PutAside("grouped", "ward")], "no column named “ward”"),
    ],
)
def test_what_cannot_be_put_aside_says_why(steps, words):
    assert words in prepare(dataset_of(patients()), steps).problems[len(steps) - 1]
