"""The system libraries that Qt needs on Linux: installs those that are missing, or says how."""

from __future__ import annotations

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# Each library, with the Debian package that holds it.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_ON_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
_FONTS = Path("/usr/share/fonts")


def ensure(*, for_window: bool) -> None:
    """Never stops the caller: subcommands need no Qt, and Qt may find libraries that we cannot."""
    if not sys.platform.startswith("linux") or not (missing := _missing(for_window)):
        return
    print(f"Qt needs these from the system: {', '.join(missing)}", file=sys.stderr)
    commands = _install_commands(missing)
    line = " && ".join(map(shlex.join, commands))
    if not commands:
        print("Install them with your system's package manager.", file=sys.stderr)
    elif not (_may_run(line) and all(_run(command) for command in commands)):
        print(f"Install them with:\n  {line}", file=sys.stderr)


def _missing(for_window: bool) -> dict[str, str]:
    needed = _ALWAYS | _ON_X11 if for_window else _ALWAYS
    missing = {library: package for library, package in needed.items() if not _loads(library)}
    if not any(_FONTS.rglob("*.[ot]t[fc]")):
        missing["font(dejavusans)"] = "fonts-dejavu-core"
    return missing


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _install_commands(missing: dict[str, str]) -> list[list[str]]:
    sudo = [] if _is_root() else ["sudo"]
    if shutil.which("apt-get"):
        install = ["apt-get", "install", "-y", "--no-install-recommends", *missing.values()]
        return [[*sudo, "apt-get", "update"], [*sudo, *install]]
    if manager := next(filter(shutil.which, ("dnf", "zypper")), None):  # these know what holds what
        wanted = [f"{name}()(64bit)" if ".so" in name else name for name in missing]
        return [[*sudo, manager, "install", "-y", *wanted]]
    return []


def _may_run(line: str) -> bool:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return _is_root()  # nobody is there to give sudo a password
    print(f"  {line}\nRun this now? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _is_root() -> bool:
    return os.geteuid() == 0


def _run(command: list[str]) -> bool:
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    found = shutil.which(command[0]) is not None
    return found and subprocess.call(command, stdout=sys.stderr, env=quiet) == 0
