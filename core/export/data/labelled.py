"""SPSS and Stata files: legal names, with the originals as labels, and levels as labelled codes."""

import json
import re
import shutil
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import feather

from core.child import ChildFailed, run_child
from core.data.dataset import Column, Dataset, Kind
from core.errors import UserError
from core.export.data import arrow
from core.export.data.names import legal_name
from core.report.formatting import listed, quoted


@dataclass(frozen=True)
class _Program:
    """Lengths are in bytes."""

    name: str
    reserved: str
    most_columns: int
    longest_label: int
    longest_level: int
    longest_text: int


_PROGRAMS = {
    ".sav": _Program(
        "SPSS", "(?i)ALL|AND|BY|EQ|GE|GT|LE|LT|NE|NOT|OR|TO|WITH", 2**31 - 1, 255, 120, 32_767
    ),
    ".dta": _Program(
        "Stata", r"byte|double|float|if|in|int|long|str.*|using|with", 32_767, 320, 32_000, 2**30
    ),
}
_STATA_LABEL = 80  # characters
_MOST_LEVELS = 65_536
_LARGEST = 8.98e307  # above it lie Stata's codes for missing


def write(data: Dataset, stream: BinaryIO, suffix: str) -> list[str]:
    program = _PROGRAMS[suffix]
    arrow.check_size(len(data.columns), program.most_columns, "columns", program.name)
    arrow.check_numbers(data, program.name, _LARGEST)
    names = _names(data, program)
    described = [_described(column, names[column.name], program) for column in data.columns]
    arrays = [_array(c, own["levels"]) for c, own in zip(data.columns, described, strict=True)]
    with TemporaryDirectory(prefix="fitbench-") as folder:
        target = Path(folder, f"data{suffix}")
        table = pa.table(arrays, [own["name"] for own in described])
        feather.write_feather(table, target.with_suffix(".arrow"), "uncompressed")
        target.with_suffix(".json").write_text(json.dumps(described))
        _convert(target, program)
        with target.open("rb") as written:
            shutil.copyfileobj(written, stream)
    notes = []
    if changed := [f"“{old}” is {new}" for old, new in names.items() if old != new]:
        notes.append(f"For {program.name}, {listed(changed)}.")
    if plain := [c.name for c in data.columns if _loses_levels(c, program)]:
        notes.append(f"The levels of {quoted(plain)} are too long or many for labels, so are text.")
    return notes


def _names(data: Dataset, program: _Program) -> dict[str, str]:
    """Those that are legal already have the first claim."""
    names, taken = dict.fromkeys(data.names, ""), set[str]()
    for name in sorted(names, key=lambda name: legal_name(name, (), program.reserved) != name):
        names[name] = legal_name(name, taken, program.reserved)
        taken.add(names[name].lower())
    return names


def _described(column: Column, name: str, program: _Program) -> dict[str, Any]:
    def fits(label: str) -> bool:
        short = program.name != "Stata" or len(label) <= _STATA_LABEL
        return short and len(label.encode()) <= program.longest_label

    label = column.label
    if name != column.name:
        both = f"{column.name}: {label}" if label else column.name
        label = both if fits(both) or not label else label
    if not fits(label):
        raise UserError(
            f"The {'label' if column.label else 'name'} of “{column.name}” is longer than a label "
            f"in {program.name} can be. Choose Parquet, which keeps it whole."
        )
    things = f"bytes in a text, as in “{column.name}”"
    arrow.check_size(_longest_level(column), program.longest_text, things, program.name)
    coded = column.kind is Kind.CATEGORICAL and not _loses_levels(column, program)
    levels = list(zip(_codes(column), column.level_names, strict=True)) if coded else []
    measure = "ordinal" if column.ordered else "nominal" if column.has_levels else "scale"
    return {"name": name, "label": label, "levels": levels, "measure": measure}


def _longest_level(column: Column) -> int:
    return pc.max(pc.binary_length(arrow.levels_of(column))).as_py() or 0


def _loses_levels(column: Column, program: _Program) -> bool:
    beyond = len(column.levels) > _MOST_LEVELS or _longest_level(column) > program.longest_level
    return column.kind is Kind.CATEGORICAL and beyond


def _codes(column: Column) -> list[int]:
    """From 1, unless the levels are rising whole numbers, such as 0 and 1, and so their own."""
    if all(re.fullmatch(r"-?[0-9]{1,9}", level) for level in column.level_names):
        own = list(map(int, column.level_names))
        if all(low < high for low, high in pairwise(own)):
            return own
    return list(range(1, len(column.levels) + 1))


def _array(column: Column, levels: list[tuple[int, str]]) -> Any:
    values = arrow.values_of(column)
    if levels:
        return pa.array(np.array([code for code, _ in levels], np.int32)).take(values)
    if column.has_levels:
        return pc.fill_null(arrow.levels_of(column).take(values), "")
    if column.kind is Kind.DATE and arrow.date_unit(column) == "D":
        return values.cast(pa.date32())
    return values


def _convert(target: Path, program: _Program) -> None:
    """In a process of its own, since pyreadstat keeps the window's thread waiting until it ends."""
    try:
        run_child(Path(__file__).with_name("convert.py"), target)
    except ChildFailed as cause:
        raise UserError(
            f"The {program.name} file could not be made ({str(cause) or 'it was stopped'}). "
            "Choose Parquet or CSV."
        ) from cause
