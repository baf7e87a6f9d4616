import os
import plistlib
import shutil
import subprocess
import sys

import pytest
from PIL import Image
from PySide6.QtCore import QSettings

from core.errors import UserError
from gui.launcher.freedesktop import MEDIA_TYPE, Freedesktop
from gui.launcher.macos import MacOS
from gui.launcher.windows import Windows
from tests.gui.using import click, dialog

TOOLS = ("desktop-file-validate", "update-desktop-database", "update-mime-database", "gio")
on_linux = pytest.mark.skipif(
    sys.platform != "linux" or not all(map(shutil.which, TOOLS)), reason="needs a desktop's tools"
)
on_posix = pytest.mark.skipif(os.name != "posix", reason="runs a shell script")
ODD = ["my files", "a\"b'c`d$HOME\\e", "100% %f", "a=b; (c) #~&", "données\t日本\nnext"]


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """A home of its own, so that the real desktop is never touched."""
    folder = tmp_path / "user"
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("XDG_DATA_HOME", str(folder / "share"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    return folder


def recorder(folder):
    """A program that notes its arguments."""
    folder.mkdir()
    program = folder / "python"
    program.write_text('#!/bin/sh\nprintf "%s\\0" "$@" > "$0.part"; mv "$0.part" "$0.got"\n')
    program.chmod(0o755)
    return [str(program), str(folder / "main.py")], folder / "python.got"


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@on_linux
@pytest.mark.parametrize("name", ODD)
def test_the_entry_is_valid_and_starts_the_program_from_any_folder(tmp_path, qtbot, name):
    command, got = recorder(tmp_path / name)
    launcher, project = Freedesktop(command), tmp_path / "a b.fitbench"
    project.write_bytes(b"PK\3\4")
    launcher.add()
    assert output("desktop-file-validate", launcher.entry) == ""
    output("gio", "launch", launcher.entry, project)
    qtbot.waitUntil(got.exists)
    assert got.read_text().split("\0")[:-1] == [command[1], str(project)]


@on_linux
def test_the_menu_item_adds_the_association_and_takes_it_away(window, user, tmp_path):
    project = tmp_path / "sales.fitbench"
    project.write_bytes(b"PK\3\4")
    window.commands.help.launcher.trigger()
    assert not user.exists()
    click(dialog(), "Add")
    assert MEDIA_TYPE in output("gio", "info", "-a", "standard::content-type", project)
    assert "fitbench.desktop" in output("gio", "mime", MEDIA_TYPE).splitlines()[0]
    click(dialog(), "Remove")
    assert dialog().outcome.text() == "It was removed."
    dialog().close()
    files = [path for path in user.rglob("*") if path.is_file()]
    assert [p for p in files if "fitbench" in p.name or b"fitbench" in p.read_bytes()] == []


@on_linux
def test_a_missing_tool_is_named(window, monkeypatch):
    monkeypatch.setenv("PATH", "")
    window.commands.help.launcher.trigger()
    click(dialog(), "Add")
    assert "shared-mime-info" in dialog().outcome.text()
    dialog().close()


def test_the_keys_for_windows_come_and_go_and_leave_others_alone(tmp_path):
    """A settings file stands in for the registry."""
    classes = QSettings(str(tmp_path / "classes.ini"), QSettings.Format.IniFormat)
    classes.setValue(".txt/Default", "txtfile")
    program = tmp_path / "my files.exe"
    program.touch()
    launcher = Windows(classes, tmp_path, program)
    launcher.add()
    assert launcher.is_added
    kind = classes.value(".fitbench/Default")
    assert classes.value(f"{kind}/shell/open/command/Default") == f'"{program}" "%1"'
    with Image.open(classes.value(f"{kind}/DefaultIcon/Default")) as picture:
        assert {(16, 16), (256, 256)} <= picture.info["sizes"]
    launcher.remove()
    assert not launcher.is_added and classes.allKeys() == [".txt/Default"]


@on_posix
def test_the_bundle_for_macos_starts_the_program_and_spares_a_namesake(tmp_path):
    command, got = recorder(tmp_path / ODD[1])
    launcher = MacOS(command)
    launcher.add()
    contents = launcher.bundle / "Contents"
    properties = plistlib.loads((contents / "Info.plist").read_bytes())
    output(contents / "MacOS" / properties["CFBundleExecutable"])
    assert got.read_text() == command[1] + "\0"
    launcher.remove()
    launcher.bundle.mkdir()
    with pytest.raises(UserError, match="another application"):
        launcher.add()
    launcher.remove()
    assert launcher.bundle.exists()
