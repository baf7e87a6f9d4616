"""Clicks and keys anywhere in the window, its menus and its dialogs, while jobs run.

FITBENCH_GESTURES=5000 makes a long run of it.
"""

import gc
import logging
import os
import subprocess

import psutil
import pytest
from PySide6.QtCore import QTimer

from resources.examples import EXAMPLES
from tests.gui.random_use.soundness import assert_sound
from tests.gui.random_use.user import User

GESTURES = int(os.environ.get("FITBENCH_GESTURES", "150"))
BETWEEN_CHECKS = 25


@pytest.mark.parametrize("seed", range(2))
def test_no_gesture_raises_or_leaves_a_stale_result(
    window, settle, awkward, confined, caplog, seed
):
    user = User(window, seed + GESTURES, awkward)
    QTimer(window, interval=100, timeout=lambda: gc.collect(0)).start()  # as the application does
    window.files.open_example(EXAMPLES[4 - 5 * seed])
    settle()
    for done in range(BETWEEN_CHECKS, GESTURES + 1, BETWEEN_CHECKS):
        user.carry_on(BETWEEN_CHECKS)
        settle()
        faults = [record for record in caplog.records if record.levelno >= logging.ERROR]
        assert faults == [], user.lately
        if window.files.is_open:
            assert_sound(window, awkward.parents[1] / "check.fitbench")
        if done % 500 == 0:
            gc.collect()
            print(f"{done:,} gestures: {psutil.Process().memory_info().rss >> 20} MB")


def test_a_stale_result_would_be_found(window, settle, awkward, monkeypatch):
    window.files.open_example(EXAMPLES[1])
    settle()
    stale = window.workspace.analyses.report
    monkeypatch.setattr(window.state.engine, "known_report", lambda _: stale)
    User(window, 1, awkward).edit_cell(window)
    settle()
    with pytest.raises(AssertionError):
        assert_sound(window, awkward.parent / "check.fitbench")


def test_gestures_could_neither_write_elsewhere_nor_start_a_program(confined, tmp_path):
    with pytest.raises(AssertionError, match="about to change"):
        (tmp_path.parent / "beside").write_text("")
    with pytest.raises(PermissionError):
        subprocess.run([tmp_path / "program"], check=False)
