import json
import os
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import version

import pytest
from openpyxl import load_workbook

from core.cli import COMMANDS, describe, main
from core.data import reading
from core.report.blocks import Notice


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("größe,shop\n" + "".join(f"{i}.5,{i % 2}\n" for i in range(9)), "utf-8")
    return str(path)


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], stderr=subprocess.PIPE, **options)


def test_the_version_is_the_installed_one(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"fitbench {version('fitbench')}\n"


def test_help_imports_nothing_heavy():
    calls = [["--help"], *([name, "--help"] for name in COMMANDS)]
    done = python(
        f"import sys; from core.cli import main; assert not any(map(main, {calls})); "
        "sys.exit(' '.join({'numpy', 'pandas', 'PySide6'} & set(sys.modules)) or None)",
        stdout=subprocess.PIPE,
    )
    assert (done.stderr, done.stdout.count(b"usage:")) == (b"", len(calls))


@pytest.mark.parametrize(
    "flags", [["--nonsense"], ["--format", "xlsx"], ["-o", "out.doc"], ["-o", "out"]]
)
def test_a_wrong_flag_ends_with_2(data, flags):
    assert main(["describe", data, *flags]) == 2


def test_a_mistake_ends_with_1_and_one_message(data, capsys):
    assert main(["describe", data, "--categorical", "shops"]) == 1
    expected = "fitbench: There is no column named “shops”. Did you mean “shop”?\n"
    assert tuple(capsys.readouterr()) == ("", expected)


def test_categorical_changes_the_kind(data, capsys):
    assert main(["describe", data, "--categorical", "shop", "--format", "json"]) == 0
    columns = json.loads(capsys.readouterr().out)["tables"]["columns"]
    assert [column["kind"] for column in columns] == ["numeric", "categorical"]


def test_what_the_reader_noticed_is_in_the_report(data, capsys, monkeypatch):
    read, notices = reading.read_table, (Notice("skipped_rows", "Two rows were skipped."),)
    monkeypatch.setattr(
        reading, "read_table", lambda *given: replace(read(*given), notices=notices)
    )
    main(["describe", data])
    assert "Two rows were skipped." in capsys.readouterr().out


def test_a_file_takes_the_place_of_standard_output(data, tmp_path, capsys):
    assert main(["describe", data, "-o", str(tmp_path / "out.xlsx")]) == 0
    assert capsys.readouterr().out == ""
    assert "größe" in [
        row[0] for sheet in load_workbook(tmp_path / "out.xlsx") for row in sheet.values
    ]


def test_the_data_is_never_overwritten(data, tmp_path, capsys):
    before = (tmp_path / "data.csv").read_bytes()
    assert main(["describe", data, "-o", f"{tmp_path}/../{tmp_path.name}/data.csv"]) == 1
    assert "would be lost" in capsys.readouterr().err
    assert (tmp_path / "data.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("trouble", "status", "words"),
    [
        (KeyboardInterrupt, 130, "Interrupted"),
        (MemoryError, 1, "memory"),
        (KeyError, 70, "KeyError"),
    ],
)
def test_trouble_has_its_own_status(data, monkeypatch, capsys, trouble, status, words):
    def run(_):
        raise trouble

    monkeypatch.setattr(describe, "run", run)
    assert main(["describe", data]) == status
    assert words in capsys.readouterr().err


def test_output_is_utf_8_under_a_windows_code_page(data):
    code = f"from core.cli import main; main({['describe', data]}); main(['中'])"
    done = python(code, stdout=subprocess.PIPE, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert "größe" in done.stdout.decode()
    assert "中" in done.stderr.decode()


def test_a_closed_pipe_ends_quietly(data):
    reader, writer = os.pipe()
    os.close(reader)
    done = python(f"from core.cli import main; exit(main({['describe', data]}))", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
