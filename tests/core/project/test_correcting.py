from dataclasses import replace
from functools import reduce

import msgspec
import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from core.data.cells import cell_text
from core.data.dataset import Kind
from core.data.source import Source
from core.data.steps import (
    ChangeKind,
    Compute,
    DeleteColumn,
    Filter,
    MissingCodes,
    Rename,
    Step,
    behind,
    prepare,
    replay,
)
from core.formula.parser import parse_expression
from core.project.correcting import (
    add_column,
    add_numbers,
    add_rows,
    blank_source,
    correct_cells,
    delete_added_rows,
    exclude_rows,
    include_rows,
    restore_cells,
)
from core.project.document import Document, Recipe
from core.project.preparing import add_step, remove_step
from tests.frames import dataset_of

FRAME = pd.DataFrame({"x": [1.0, 2, 3, 4], "g": ["b", "bb", "c", "c"]})


def document_of(frame, *steps):
    return Document(Recipe(Source(dataset_of(frame), "Test"), steps))


def run(document):
    return prepare(document.recipe.source.data, document.recipe.steps)


def on(document, frame):
    return replace(document, recipe=replace(document_of(frame).recipe, steps=document.recipe.steps))


def texts(document, name):
    column = run(document).data[name]
    return [cell_text(column, row) for row in range(len(column.values))]


def test_corrections_merge_remember_the_original_and_can_be_restored():
    document = document_of(FRAME)
    for cells in ({"x": {1: "20"}}, {"g": {1: "a"}}, {"x": {1: "21.5", 3: ""}}):
        document = correct_cells(document, cells)
    data = run(document).data
    assert len(document.recipe.steps) == 1
    assert texts(document, "x") == ["1", "21.5", "3", ""]
    assert data["x"].originals == {1: "2", 3: "4"}
    assert data["g"].level_names == ("a", "b", "c")
    document = restore_cells(document, ["x"], [1, 3])
    assert texts(document, "x") == ["1", "2", "3", "4"]
    assert restore_cells(document, ["g"], [1]).recipe.steps == ()


def test_an_entry_that_is_no_number_is_missing_kept_and_reported():
    prepared = run(correct_cells(document_of(FRAME), {"x": {0: "many"}}))
    assert prepared.data["x"].missing()[0] and prepared.data["x"].stray == {0: "many"}
    assert "“many”" in prepared.problems[0]


def test_a_block_is_read_as_a_whole_and_never_changes_how_another_entry_is_read():
    document = correct_cells(document_of(FRAME), {"x": {0: "1.250"}})
    document = correct_cells(document, {"x": {1: "2,5", 2: "1.000,5", 3: "1.250"}})
    document = correct_cells(document, {"x": {4: "0.75"}})
    assert texts(document, "x") == ["1.25", "2.5", "1000.5", "1250", "0.75"]


def test_corrections_new_rows_and_missing_codes_reach_what_was_computed_before():
    double, small = (parse_expression(text, ["x"]) for text in ("2 * x", "x < 5"))
    document = document_of(FRAME, Compute(double, "y"), Filter(small), Rename("x", "size"))
    document = correct_cells(document, {"size": {0: "10", 5: "0.5"}})
    document = add_step(document, MissingCodes("size", ("3",)))
    assert texts(document, "y") == ["20", "4", "", "8", "", "1"]
    assert run(document).data.in_use().tolist() == [False, True, False, True, False, True]
    assert texts(restore_cells(document, ["size"], [0]), "y")[0] == "2"


def test_a_computed_cell_can_be_corrected():
    document = document_of(FRAME, Compute(parse_expression("2 * x", ["x"]), "y"))
    document = correct_cells(correct_cells(document, {"x": {0: "5"}}), {"y": {1: "0"}})
    assert texts(document, "y") == ["10", "0", "6", "8"]


def test_a_typed_table_takes_its_kinds_from_what_is_typed():
    document = add_column(Document(Recipe(blank_source(2, 2))))
    typed = {
        "column_1": ["1.5", "-2", "3"],
        "column_2": ["1", "yes", "no"],
        "column_3": ["2024-01-31"],
    }
    for name, entries in typed.items():
        for row, text in enumerate(entries):
            document = correct_cells(document, {name: {row: text}})
    prepared = run(document)
    assert [c.kind for c in prepared.data.columns] == [Kind.NUMERIC, Kind.CATEGORICAL, Kind.DATE]
    assert texts(document, "column_1") == typed["column_1"]
    assert not prepared.problems and not any(c.originals for c in prepared.data.columns)


def test_typed_codes_keep_their_zeros_unless_the_column_was_given_a_kind():
    document = add_step(Document(Recipe(blank_source())), ChangeKind("column_2", Kind.NUMERIC))
    entries = {0: "007", 1: "12"}
    document = correct_cells(document, {"column_1": entries, "column_2": entries})
    assert texts(document, "column_1") == ["007", "12"]
    assert texts(document, "column_2") == ["7", "12"]


def test_an_entry_in_a_removed_row_never_passes_to_a_new_one():
    document = correct_cells(document_of(FRAME), {"x": {4: "9"}})
    document = add_rows(remove_step(document, 0), 1)
    assert texts(document, "x")[4] == ""
    assert run(document).problems


def test_exclusions_merge_by_reason_and_can_be_taken_back():
    document = exclude_rows(exclude_rows(document_of(FRAME), [0], "typo"), [2], "typo")
    assert [step.description for step in document.recipe.steps] == ["Exclude 2 rows: typo"]
    assert run(document).data.in_use().tolist() == [False, True, False, True]
    assert run(include_rows(document, [2, 3])).data.in_use().tolist() == [False, True, True, True]
    assert include_rows(document, np.ones(4, dtype=bool)).recipe.steps == ()


def test_identical_rows_are_told_apart_in_the_table_they_were_chosen_in():
    frame = pd.DataFrame({"g": ["a"] * 4})
    document = on(exclude_rows(document_of(frame), [2]), frame)
    assert run(document).data.in_use().tolist() == [True, True, False, True]


def test_a_record_is_found_when_its_numbers_are_reread_as_categories():
    document = on(exclude_rows(document_of(FRAME), [1]), FRAME.assign(x=list("1234"))[::-1])
    assert run(document).data.in_use().tolist() == [True, True, False, True]


def test_saved_fingerprints_keep_their_meaning():
    """SplitMix64's first output from the seed 0, which is the bits of the number 0."""
    step = exclude_rows(document_of(pd.DataFrame({"x": [0.0]})), [0]).recipe.steps[0]
    assert step.records.packed[:8] == (0xE220A8397B1DCDAF).to_bytes(8, "little")


@given(st.data())
def test_edits_follow_their_own_record_or_are_reported(draw):
    cells = st.tuples(st.sampled_from([0.0, 1.0, 2.5, np.nan]), st.sampled_from(["a", "b", None]))
    old = draw.draw(st.lists(cells, min_size=1, max_size=8))
    chosen = draw.draw(st.integers(0, len(old) - 1))
    kept = draw.draw(st.lists(st.integers(0, len(old) - 1), min_size=1, max_size=10))
    new = [old[at] for at in kept] + [(99.0, "a")]
    with_identity = draw.draw(st.booleans())

    def frame(rows):
        return pd.DataFrame(rows, columns=["x", "g"]).astype({"g": "str"})

    document = exclude_rows(document_of(frame(old)), [chosen])
    document = correct_cells(document, {"x": {chosen: "777"}})
    document = add_numbers(document, "residual", [chosen], [0.25])
    stored = msgspec.json.decode(msgspec.json.encode(document.recipe.steps), type=tuple[Step, ...])
    replaced = frame(new)[["g", "x"]]
    if with_identity:
        replaced["identity"] = [*kept, -1]
    prepared = prepare(dataset_of(replaced), stored)

    hit = np.flatnonzero(~prepared.data.in_use()).tolist()
    assert np.flatnonzero(prepared.data["x"].values == 777).tolist() == hit
    assert len(hit) == (not prepared.problems)
    if hit:
        assert np.flatnonzero(prepared.data["residual"].values == 0.25).tolist() == hit
        assert new[hit[0]] == old[chosen]
        assert kept[hit[0]] == chosen or not with_identity
    if old.count(old[chosen]) == 1:
        assert hit == ([kept.index(chosen)] if kept.count(chosen) == 1 else [])


_ROW = st.integers(0, 6)
_EDITS = st.one_of(
    st.tuples(st.just("enter"), _ROW, st.integers(10, 99)),
    st.tuples(st.sampled_from(["restore", "exclude", "include", "rename", "compute"]), _ROW, _ROW),
)


@given(st.lists(_EDITS, max_size=14))
def test_any_run_of_edits_acts_like_a_spreadsheet(edits):
    document, name, doubles = document_of(FRAME), "x", []
    cells, excluded, length = dict(FRAME.x), set(), 4
    for turn, (edit, row, value) in enumerate(edits):
        if edit == "enter":
            document = correct_cells(document, {name: {row: str(value)}})
            cells[row], length = value, max(length, row + 1)
        elif edit == "rename":
            document, name = add_step(document, Rename(name, f"x{turn}")), f"x{turn}"
        elif edit == "compute":
            doubles.append(f"y{turn}")
            document = add_step(
                document, Compute(parse_expression(f"2 * {name}", [name]), doubles[-1])
            )
        elif row >= length:
            continue
        elif edit == "restore":
            document, cells[row] = restore_cells(document, [name], [row]), FRAME.x.get(row, np.nan)
        elif edit == "exclude":
            document, excluded = exclude_rows(document, [row], str(value % 2)), excluded | {row}
        else:
            document, excluded = include_rows(document, [row]), excluded - {row}
    prepared, expected = run(document), np.array([cells.get(row, np.nan) for row in range(length)])
    assert not prepared.problems
    assert set(np.flatnonzero(~prepared.data.in_use())) == excluded
    np.testing.assert_array_equal(prepared.data[name].values, expected)
    for double in doubles:
        np.testing.assert_array_equal(prepared.data[double].values, 2 * expected)


def test_an_excluded_row_takes_no_part_in_a_mean_that_was_computed_earlier():
    document = document_of(FRAME, Compute(parse_expression("center(x)", ["x"]), "centred"))
    document = exclude_rows(exclude_rows(add_rows(document, 1), [3]), [4])
    assert texts(document, "centred") == ["-1", "0", "1", "2", ""]
    assert len(document.recipe.steps) == 3


def test_deleting_an_added_row_leaves_the_entries_of_the_others_in_place():
    document = correct_cells(document_of(FRAME), {"x": {4: "5", 5: "6", 6: "7"}})
    document = add_numbers(exclude_rows(document, [5, 6]), "n", [0, 5, 6], [10, 60, 70])
    document = delete_added_rows(document, [0, 5])
    assert texts(document, "x") == ["1", "2", "3", "4", "5", "7"]
    assert texts(document, "n") == ["10", "", "", "", "", "70"]
    assert np.flatnonzero(~run(document).data.in_use()).tolist() == [5]
    assert not run(document).problems


def test_a_deleted_column_frees_its_name_also_for_other_rows():
    steps = Compute(parse_expression("2 * x", ["x"]), "y"), DeleteColumn("x"), Rename("y", "x")
    document = correct_cells(reduce(add_step, steps, document_of(FRAME)), {"x": {0: "0"}})
    assert texts(document, "x") == ["0", "4", "6", "8"]
    other = replay(behind(run(document).learnt, ["x"]), dataset_of(FRAME + FRAME)).data
    assert other.names == ("g", "x")
    assert other["x"].values.tolist() == [4, 8, 12, 16]


def test_an_entry_after_a_large_paste_leaves_that_step_alone_and_wins():
    frame = pd.DataFrame({"x": np.arange(3000.0)})
    pasted = correct_cells(document_of(frame), {"x": dict.fromkeys(range(3000), "-1")})
    document = correct_cells(correct_cells(pasted, {"x": {5: "8"}}), {"x": {5: "9"}})
    assert document.recipe.steps[:-1] == pasted.recipe.steps
    assert (texts(document, "x")[5], run(document).data["x"].originals[5]) == ("9", "5")
    assert texts(restore_cells(document, ["x"], [5]), "x")[5] == "5"
