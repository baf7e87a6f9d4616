"""The manual's commands run, and its reference lists what the command line takes and gives."""

import ast
import json
import re
import shlex
import shutil
from argparse import ArgumentParser
from collections import defaultdict
from contextlib import chdir, redirect_stdout
from importlib import import_module
from io import BytesIO, TextIOWrapper

import pytest

from core.cli import COMMANDS, main
from core.cli.output import add_output_arguments
from resources.examples import FOLDER as EXAMPLES
from tests.docs.sources import PAGES, ROOT, source_nodes, source_texts

REFERENCE = PAGES["docs/command-line.md"]
FLAG = r"(?<![\w-])--?[a-z][\w-]*"


def commands_on(page):
    """The arguments of each command that stands on a line of its own."""
    lines = re.findall(r"^ *(?:fitbench|python scripts/start\.py) +([^ #].*)", page, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def output_of(arguments):
    with redirect_stdout(TextIOWrapper(BytesIO(), write_through=True)) as stream:
        assert main(arguments) == 0, arguments
    return stream.buffer.getvalue()


def flags_of(name):
    parser = ArgumentParser()
    import_module(f"core.cli.{name}").add_arguments(parser)
    add_output_arguments(parser)
    return {flag for action in parser._actions for flag in action.option_strings}


def listed_tables():
    """The keys that the reference gives for each table."""
    tables = defaultdict(set)
    part = REFERENCE.partition("\n## JSON")[2].partition("\n## ")[0]
    for names, keys in re.findall(r"^\| (`[^|]*)\|(.*)", part, re.MULTILINE):
        for name in re.findall("`([^`]*)`", names):
            tables[name].update(re.findall("`([a-z_]*)`", keys))
    return tables


@pytest.fixture(scope="module")
def given(tmp_path_factory):
    """The keys of each table that the reference's examples give, run in order."""
    tables = defaultdict(set)
    with chdir(shutil.copytree(EXAMPLES, tmp_path_factory.mktemp("manual") / "examples")):
        for arguments in commands_on(REFERENCE):
            for name, rows in json.loads(output_of([*arguments, "--format", "json"]))[
                "tables"
            ].items():
                tables[name].update(*rows)
    return tables


def test_the_examples_give_the_tables_and_keys_that_are_listed(given):
    listed = listed_tables()
    assert {arguments[0] for arguments in commands_on(REFERENCE)} == set(COMMANDS)
    assert given.keys() - listed.keys() == set()
    assert [(name, key) for name in given for key in listed[name] - given[name]] == []


def test_the_tables_that_are_listed_are_those_of_the_code():
    calls = [
        node
        for node in source_nodes("core")
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Table" and node.args
    ]
    names = {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}
    only_on_screen = {"with_and_without", "further_with_and_without"}
    assert names - listed_tables().keys() == only_on_screen
    assert {name.removesuffix("NAME") for name in listed_tables()} - source_texts("core") == set()


def test_the_reference_lists_every_flag_and_no_other():
    flags = {"--version"}.union(*map(flags_of, COMMANDS))
    assert set(re.findall(FLAG, " ".join(re.findall("`([^`\n]+)`", REFERENCE)))) == flags


def test_the_commands_of_other_pages_run(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / EXAMPLES.relative_to(ROOT))
    monkeypatch.chdir(tmp_path)
    commands = [each for page in PAGES.values() if page != REFERENCE for each in commands_on(page)]
    assert commands
    for arguments in commands:
        assert output_of(arguments)
