"""Starts Fitbench with these arguments, after installing what it needs the first time."""

import os
import sys

import environment
import qt_libraries

environment.prepare()
if len(sys.argv) <= 2 and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
    qt_libraries.ensure(for_window=True)  # more arguments than a file are a subcommand's
environment.hand_over(environment.ROOT / "main.py", *sys.argv[1:])
