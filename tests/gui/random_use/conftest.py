"""A folder that random gestures cannot get out of, and a table with awkward columns."""

import os
import sys
import tempfile
from functools import cache
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QAction

from gui.theme import USUAL_TEXT_SIZE, theme

_CHANGES = ("os.mkdir", "os.remove", "os.rmdir")
_allowed = []  # folders; while there are none, nothing is refused


def _refuse_escapes(event, arguments):
    if not _allowed:
        return
    if event == "subprocess.Popen":  # Fitbench reads and writes workbooks in a child of its own
        if arguments[0] != sys.executable:  # matplotlib then finds its fonts without fc-list
            raise PermissionError(f"{arguments[0]} was about to start")
    elif event in _CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        _require_inside(arguments[0])
    elif event == "os.rename":
        _require_inside(*arguments[:2])


def _require_inside(*targets):
    for path in (
        Path(os.fsdecode(each)).resolve() for each in targets if not isinstance(each, int)
    ):
        assert any(map(path.is_relative_to, _allowed)), f"{path} was about to change"


@cache
def _watch():
    sys.addaudithook(_refuse_escapes)  # it cannot be removed again


@pytest.fixture
def confined(window, tmp_path, fitbench_home, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(fitbench_home))
    monkeypatch.setenv("MPLCONFIGDIR", str(fitbench_home))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("gui.manual.reader.QDesktopServices", Mock())  # no browser
    window.commands.help.launcher.setEnabled(False)  # it would change the user's own desktop
    (leave,) = (a for a in window.findChildren(QAction) if a.menuRole() == a.MenuRole.QuitRole)
    leave.setEnabled(False)
    _watch()
    _allowed[:] = tmp_path.resolve(), fitbench_home.resolve()
    look = theme.colours, theme.text_size
    yield
    _allowed.clear()
    if (theme.colours, theme.text_size) != look:
        theme.install("light", USUAL_TEXT_SIZE)


@pytest.fixture
def awkward(tmp_path):
    random = np.random.default_rng(3)
    age, size = random.normal(45, 12, 80).round(), random.gamma(2, 3, 80).round(2)
    columns = {
        "<b>": (age / 10 + size + random.normal(size=80)).round(2),
        "I(age<30)": (age < 30) * 1,
        "a & b": size,
        "age": np.where(size > 12, np.nan, age),
        "group": random.choice(["NA", "<i>x", "R&D"], 80),
        "A whole question from a survey, " * 6: random.integers(0, 5, 80),
        "same": 5,
        "blank": np.nan,
        "when": pd.date_range("2020-01-01", periods=80),
    }
    path = tmp_path / "files" / "a & b.csv"
    path.parent.mkdir()
    pd.DataFrame(columns).to_csv(path, index=False)
    return path
