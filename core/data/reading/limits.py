"""How large a table may be, and refusing what is unreadable."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.data.reading import Origin
from core.errors import UserError

MAX_ROWS = 50_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 1_000_000_000
MAX_CELL_BYTES = 1_000_000
MAX_BYTES = 4_000_000_000  # of a file, and of a workbook once it is unpacked
EMPTY = "is empty. Check that the table was saved or copied in full."


class Unreadable(UserError):
    """Its message lacks a subject, and completes the name of the file: "is empty"."""


class Unopenable(Unreadable):
    """The fault lies with the file itself, however it is read."""


def options_may_help(error: UserError) -> bool:
    """For an error that has come through `naming`."""
    return not isinstance(error.__cause__, Unopenable)


@contextmanager
def naming(origin: Origin) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        subject = f"“{origin.name}”" if isinstance(origin, Path) else "The pasted table"
        raise UserError(f"{subject} {error.message}", remedies=error.remedies) from error


def check_limit(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise Unreadable(
            f"has {amount:,} {unit}, and Fitbench opens up to {limit:,}. "
            "Save the part that you need as a file of its own."
        )


def check_shape(rows: int, columns: int) -> None:
    check_limit(rows, MAX_ROWS, "rows")
    check_limit(columns, MAX_COLUMNS, "columns")
    check_limit(rows * columns, MAX_CELLS, "cells")
