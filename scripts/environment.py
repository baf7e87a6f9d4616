"""Makes .venv and keeps it in step with pyproject.toml, with the standard library alone.

Run by itself, it installs the extras that are named: `python scripts/environment.py test lint`.
"""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_STAMP = VENV / "fitbench-installed.txt"  # a fingerprint, then the extras
_BUILT_FROM = ("pyproject.toml", "core/version.py")


def prepare(*extras: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this may be run by any Python)
        sys.exit(f"Fitbench needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    # The install is editable, so it goes stale when the checkout moves too.
    recipe = b"".join((ROOT / name).read_bytes() for name in _BUILT_FROM) + os.fsencode(ROOT)
    fingerprint = hashlib.sha256(recipe).hexdigest()
    stamp = _STAMP.read_text().split() if PYTHON.exists() and _STAMP.exists() else []
    if fingerprint in stamp and set(extras) <= set(stamp):
        return
    if not PYTHON.exists() or not _succeeds(PYTHON, "-m", "pip", "--version", quietly=True):
        _create()
    wanted = sorted({*stamp[1:], *extras})
    _install(wanted)
    _STAMP.write_text(" ".join([fingerprint, *wanted]))


def hand_over(*arguments: str | Path) -> NoReturn:
    """Runs the environment's Python in place of this one."""
    command = [str(PYTHON), *map(str, arguments)]
    if os.name == "nt":  # where exec would return to the prompt at once
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is the child's to answer
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def _create() -> None:
    print(f"Creating {VENV}", file=sys.stderr)
    if not _succeeds(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit(
            "The environment could not be created. On Debian and Ubuntu, first run: "
            f"sudo apt-get install python3.{sys.version_info.minor}-venv"
        )


def _install(extras: list[str]) -> None:
    print("Installing what Fitbench needs. This takes a minute or two, once.", file=sys.stderr)
    project = f".[{','.join(extras)}]" if extras else "."
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if not _succeeds(PYTHON, *pip, "--editable", project):
        sys.exit("Installing failed, for the reason above. Run this again once that is mended.")


def _succeeds(*command: str | Path, quietly: bool = False) -> bool:
    """Standard output is kept for the program's own, which may be on its way to a file."""
    output = subprocess.DEVNULL if quietly else sys.stderr
    return subprocess.call(command, cwd=ROOT, stdout=output, stderr=output) == 0


if __name__ == "__main__":
    prepare(*sys.argv[1:])
