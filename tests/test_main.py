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
