import numpy as np
import pytest

from core.data.dataset import Kind
from core.data.reading import read_table
from core.data.source import ImportOptions
from core.data.steps import ChangeKind, DeleteColumn, EditLevels, MissingCodes, Rename, prepare
from core.project.correcting import correct_cells, exclude_rows
from core.project.document import Document, Recipe
from core.project.outstanding import outstanding_notices
from core.project.rereading import reread

TEXT = (
    "g,day,x\nYes,03/04/2024,1\nyes,05/06/2024,2\nTotal,,8\nyes,05/06/2024,2\n"
    "None,01/02/2024,4\nYes,01/02/2024,-999\nYes,01/02/2024,5\n"
)
PLAIN = ImportOptions()


def run(document):
    return prepare(document.recipe.source.data, document.recipe.steps)


def worked_on(source):
    return correct_cells(exclude_rows(Document(Recipe(source)), [3]), {"x": {4: "40", 7: "70"}})


@pytest.mark.parametrize(
    ("options", "shift"),
    [
        (ImportOptions(date_order="dmy"), 0),
        (PLAIN.with_column("g", merge_case=True, missing=("None",)), 0),
        (ImportOptions(drop_totals=True), -1),
        (ImportOptions(cell_range="1:7", decimal=","), 0),
    ],
)
def test_entries_and_exclusions_stay_on_their_rows_under_another_reading(options, shift):
    source = read_table(TEXT)
    prepared = run(reread(source, options).onto(worked_on(source)))
    assert not prepared.problems
    assert np.flatnonzero(~prepared.data.in_use()).tolist() == [3 + shift]
    assert prepared.data["x"].values[[4 + shift, -1]].tolist() == [40, 70]


def test_an_exclusion_does_not_pass_to_the_table_beside_its_own():
    source = read_table("id,x,,id,x\n1,5,,1,7\n2,6,,2,8\n", ImportOptions(cell_range="A:B"))
    document = exclude_rows(Document(Recipe(source)), [0])
    prepared = run(reread(source, ImportOptions(cell_range="D:E")).onto(document))
    assert prepared.data.in_use().all()
    assert prepared.problems


def test_a_file_that_has_changed_is_not_brought_in_unasked(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text(TEXT)
    source = read_table(path)
    path.write_text(TEXT.replace(",5\n", ",6\n"))
    assert reread(source, ImportOptions(date_order="dmy")) is None


@pytest.mark.parametrize(
    ("steps", "settled"),
    [
        ((Rename("g", "h"), EditLevels("h", (("Yes", ("Yes", "yes")),))), {"case_variants"}),
        ((Rename("g", "h"), MissingCodes("x", ("5",))), set()),
        ((MissingCodes("x", below=0),), {"missing_code"}),
        ((ChangeKind("x", Kind.CATEGORICAL),), {"missing_code"}),
        ((MissingCodes("g", ("None",)),), {"kept_as_category"}),
        ((DeleteColumn("g"),), {"case_variants", "kept_as_category"}),
    ],
)
def test_a_notice_goes_once_a_step_has_dealt_with_it(steps, settled):
    document = Document(Recipe(read_table(TEXT), steps))
    assert settled_by(document) == settled


def test_a_totals_row_that_is_excluded_is_no_longer_pointed_out():
    document = Document(Recipe(read_table(TEXT)))
    assert settled_by(exclude_rows(document, [2])) == {"totals_row"}
    assert not settled_by(exclude_rows(document, [1]))


def settled_by(document):
    left = outstanding_notices(document.recipe, run(document).data)
    return {notice.code for notice in document.recipe.source.notices} - {n.code for n in left}
