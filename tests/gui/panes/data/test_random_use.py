"""Gestures in any order, with the data catching up at any moment. An exception fails the test."""

import random

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from gui.panes.data.sheet import Place

KEYS = [
    *("Up", "Down", "Down", "Left", "Right", "Right", "Shift+Down", "Shift+Right", "Ctrl+End"),
    *(
        "Ctrl+Home",
        "PgDown",
        "Ctrl+A",
        "Ctrl+Space",
        "Shift+Space",
        "Esc",
        "Del",
    ),
    *("Ctrl+V", "Ctrl+L", "Alt+Up", "Alt+Down", "Alt+Home", "Ctrl+R"),
]


@pytest.mark.parametrize("seed", range(4))
def test_what_is_typed_lands_in_the_row_and_column_under_the_cursor(user, settle, seed):
    me, chance = user(), random.Random(seed)
    QApplication.clipboard().setText("1\t2\n3\t4\n")
    for turn in range(150):
        roll = chance.random()
        if roll < 0.6:
            me.press(chance.choice(KEYS))
        elif roll < 0.7:
            chance.choice([me.state.undo, me.state.undo, me.state.redo])()
            me.press(chance.choice(KEYS))
        elif roll < 0.75:
            me.state.select(np.array([chance.random() < 0.5 for _ in me.state.selection]))
        elif roll < 0.85:
            settle()
        else:
            line, column = me.pane.selection.cursor
            row = me.sheet.row(line)
            me.type(f"{1000 + turn}\n")
            settle()
            assert me.column(me.state.data.names[column])[row] == str(1000 + turn)
        me.grid.viewport().grab()
    settle()
    assert me.sheet.last == Place(len(me.shown) - me.sheet.narrowed, len(me.state.data.columns))
    assert len(set(me.shown)) == len(me.shown)
    assert me.errors == []
