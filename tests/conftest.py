"""Keeps tests off the screen, out of the user's own folders, and repeatable."""

import os

import pytest
from hypothesis import HealthCheck, settings

# To watch the tests, ask for a display: QT_QPA_PLATFORM=xcb, windows or cocoa.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def fitbench_home(tmp_path_factory, monkeypatch):
    """The folder for settings, the log and autosaved work."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("FITBENCH_HOME", str(home))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "share"))  # where a launcher would go
    return home
