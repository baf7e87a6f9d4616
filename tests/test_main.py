import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
HEAVY = {"numpy", "pandas", "pyarrow", "pyqtgraph", "scipy"}
linux_only = pytest.mark.skipif(
    sys.platform != "linux", reason="other systems always have a screen"
)


def python(*arguments, **environment):
    given = {name: value for name, value in {**os.environ, **environment}.items() if value}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, env=given, capture_output=True, text=True, timeout=60)


def imported(done):
    return {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize("flag", ["--version", "--help"])
def test_the_version_and_help_load_no_library(flag):
    done = python("-X", "importtime", "main.py", flag)
    assert (done.returncode, "fitbench" in done.stdout) == (0, True)
    assert imported(done) & {*HEAVY, "PySide6", "argparse"} == {"argparse"}


def test_the_first_screen_loads_no_heavy_library():
    done = python("-X", "importtime", "-c", "from gui.app import start; start(None)[1].close()")
    assert done.returncode == 0
    assert imported(done) & {*HEAVY, "PySide6"} == {"PySide6"}


def test_a_misspelt_command_is_not_taken_for_a_file():
    assert python("main.py", "descibe").returncode == 2


@linux_only
@pytest.mark.parametrize("platform", ["", "no-such-platform"])
def test_without_a_screen_it_says_so_in_one_line(platform):
    done = python("main.py", "data.csv", DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM=platform)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "fitbench --help" in line or (platform and "library that is missing" in line)


@linux_only
def test_a_broken_system_library_is_named(tmp_path):
    (tmp_path / "libEGL.so.1").touch()
    done = python("main.py", LD_LIBRARY_PATH=str(tmp_path))
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "libEGL.so.1" in line, "start.py" in line) == (1, True, True)


_WATCHED_LAUNCH = """
import sys, threading
from PySide6.QtCore import QTimer
from gui.app import start
from resources.examples import EXAMPLES

class Watcher:
    def find_spec(self, name, *_):
        sys.stdout.write(f"{name} {threading.current_thread() is threading.main_thread()}\\n")

def look():
    if window.files.is_open and window.workspace.analyses.report and window.jobs.idle:
        window.close()

sys.meta_path.insert(0, Watcher())
application, window = start(None)
window.files.open_example(EXAMPLES[2])
timer = QTimer(interval=20, timeout=look)
timer.start()
application.exec()
"""


def test_no_worker_imports_anything_that_uses_qt():
    done = python("-c", _WATCHED_LAUNCH)
    loads = [line.split() for line in done.stdout.splitlines()]
    by_workers = {name.split(".")[0] for name, on_main in loads if on_main == "False"}
    assert (done.returncode, ["pyqtgraph", "True"] in loads) == (0, True)
    assert by_workers & {"gui", "PySide6", "pyqtgraph", "scipy"} == {"scipy"}
