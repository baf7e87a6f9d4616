"""A family, a tab and a format each take one file and one line, as docs/architecture.md says."""

import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]

# The new file, its folder, the file that registers it, the line to follow, and the new line.
ADDITIONS = (
    (
        "inverse_gaussian.py",
        "core/models/families",
        "core/models/family_names.py",
        "FAMILY_NAMES = (",
        '"inverse_gaussian",',
    ),
    (
        "extremes.py",
        "core/analyses",
        "core/views.py",
        "    Model: (",
        'View("extremes", "Extremes", "diagnostics.md"),',
    ),
    (
        "titles.py",
        "core/export",
        "core/export/__init__.py",
        "EXPORTERS = (",
        'Exporter("titles", ".titles", "Titles"),',
    ),
)


def test_the_additions_reach_the_window_the_command_line_and_the_exports(tmp_path):
    unwanted = shutil.ignore_patterns("test_*", "__pycache__")
    for folder in ("core", "gui", "resources"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copytree(ROOT / "tests", tmp_path / "tests", ignore=unwanted)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    trial = shutil.copy(HERE / "trial.py", tmp_path / "tests" / "gui")
    for file, folder, registry, start, line in ADDITIONS:
        shutil.copy(HERE / file, tmp_path / folder)
        before, after = (tmp_path / registry).read_text("utf-8").split(start)
        (tmp_path / registry).write_text(f"{before}{start}\n{line}{after}", "utf-8")
    command = [sys.executable, "-m", "pytest", "-q", trial]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stdout + done.stderr
