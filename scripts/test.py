"""Runs the tests without a screen, after installing what they need. Arguments go to pytest."""

import os
import sys

import environment
import qt_libraries

environment.prepare("test")
qt_libraries.ensure(for_window=False)
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.chdir(environment.ROOT)
environment.hand_over("-m", "pytest", *sys.argv[1:])
