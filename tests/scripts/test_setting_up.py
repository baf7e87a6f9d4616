"""The set-up scripts' decisions, with the commands they would run recorded and not run."""

import sys
from io import StringIO

import pytest

from scripts import environment, qt_libraries


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    """`prepare(*extras)` in an empty checkout, giving what it created and installed."""
    venv, done = tmp_path / ".venv", []
    places = {"ROOT": tmp_path, "VENV": venv, "PYTHON": venv / "python", "_STAMP": venv / "stamp"}
    for name, path in places.items():
        monkeypatch.setattr(environment, name, path)
    (tmp_path / "pyproject.toml").write_text("first")
    (tmp_path / "core").mkdir()
    (tmp_path / "core" / "version.py").write_text("first")

    def call(command, **_):
        if "venv" in command:
            venv.mkdir(exist_ok=True)
            (venv / "python").touch()
            done.append("created")
        elif "install" in command:
            done.append(command[-1])
        return int("unobtainable" in str(command[-1]))

    def prepare(*extras):
        done.clear()
        environment.prepare(*extras)
        return done

    monkeypatch.setattr(environment.subprocess, "call", call)
    return prepare


def test_nothing_is_installed_twice(prepare):
    assert prepare() == ["created", "."]
    assert prepare() == []
    assert prepare("test") == [".[test]"]
    assert prepare() == []


@pytest.mark.parametrize("name", ["pyproject.toml", "core/version.py"])
def test_a_changed_project_file_reinstalls_in_place_with_the_same_extras(prepare, tmp_path, name):
    prepare("test")
    (tmp_path / name).write_text("second")
    assert prepare() == [".[test]"]


def test_a_failed_install_is_tried_again(prepare):
    for _ in range(2):
        with pytest.raises(SystemExit, match="Installing failed"):
            prepare("unobtainable")


class Terminal(StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("root", "typed", "installs"),
    [(True, None, True), (False, None, False), (False, "y\n", True), (True, "\n", False)],
)
def test_a_missing_library_is_installed_or_its_command_shown(monkeypatch, root, typed, installs):
    run, said = [], Terminal()
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(sys, "stdin", StringIO() if typed is None else Terminal(typed))
    monkeypatch.setattr(sys, "stderr", said)
    monkeypatch.setattr(qt_libraries, "_is_root", lambda: root)
    monkeypatch.setattr(qt_libraries, "_loads", lambda library: "EGL" not in library)
    monkeypatch.setattr(qt_libraries.shutil, "which", lambda program: program)
    monkeypatch.setattr(qt_libraries.subprocess, "call", lambda call, **_: run.append(call) or 0)
    qt_libraries.ensure(for_window=True)
    assert any("libegl1" in command for command in run) == installs
    assert installs or "apt-get install -y --no-install-recommends libegl1" in said.getvalue()
