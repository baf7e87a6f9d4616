import pytest
from PySide6.QtWidgets import QAbstractSpinBox, QCheckBox, QComboBox, QLineEdit

from core.data.reading import read_table
from gui.dialogs.importing.form import ImportForm
from gui.dialogs.table_style import StyleForm


@pytest.mark.parametrize("make", [lambda state: ImportForm(), StyleForm])
def test_every_option_of_a_form_is_explained(qtbot, state, make):
    form = make(state(read_table("x,y\n1,2\n")))
    qtbot.addWidget(form)
    kinds = QAbstractSpinBox | QCheckBox | QComboBox | QLineEdit
    fields = [child for child in form.children() if isinstance(child, kinds)]
    assert fields
    assert all(field.toolTip() for field in fields)


@pytest.mark.parametrize(("place", "drop"), [(0, None), (1, True), (2, False)])
def test_totals_rows_can_be_left_out_kept_or_judged(qtbot, place, drop):
    form = ImportForm()
    qtbot.addWidget(form)
    form.drop_totals.setCurrentIndex(place)
    assert form.options().drop_totals is drop
    form.display(form.options())
    assert form.drop_totals.currentIndex() == place
