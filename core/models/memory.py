"""What a model will take of the machine's memory, and refusing one that it cannot hold."""

from contextlib import suppress
from pathlib import Path

import psutil

from core.errors import UserError
from core.formula.terms import term_label
from core.models.design.building import Design
from core.models.families import Family
from core.report.formatting import counted, number

# Numbers held at once by a fit with its results and diagnostics, as measured on each kind.
_FOR_A_ROW = 18
_FOR_A_STRAND = 8  # more for each row, with each level of the outcome, further part or grouping
_FOR_A_PAIR, _FOR_AN_ITERATED_PAIR = 8, 14  # of coefficients
_NUMBER_BYTES = 8
CONTAINER_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)


def needed_bytes(design: Design, family: Family) -> tuple[int, int]:
    """Beyond the data: for the rows, and for the pairs of coefficients."""
    spec, rows, levels = design.spec, len(design.sample), len(design.outcome.levels)
    strands = levels + len(spec.parts) - 1 + len(spec.main.groupings)
    width = design.matrix.width * (1 if family.ordered else max(levels - 1, 1))
    pairs = width * (min(width, rows) if spec.penalty else width)
    for_a_pair = _FOR_A_PAIR if family.least_squares else _FOR_AN_ITERATED_PAIR
    for_a_row = _FOR_A_ROW + _FOR_A_STRAND * strands
    return _NUMBER_BYTES * rows * for_a_row, _NUMBER_BYTES * pairs * for_a_pair


def require_memory(design: Design, family: Family) -> None:
    for_rows, for_pairs = needed_bytes(design, family)
    if for_rows + for_pairs <= (available := _free_bytes()):
        return
    cause, remedy = counted(len(design.sample), "row"), "filter the rows"
    if for_pairs > for_rows and design.spec.main.terms:
        widths = [len(span) for span in design.matrix.spans]
        widest = term_label(design.spec.main.terms[widths.index(max(widths))])
        cause = counted(design.matrix.width, "coefficient")
        remedy = f"merge levels or take out “{widest}”" if max(widths) > 1 else "use fewer terms"
    raise UserError(
        f"With {cause}, this model needs about {_size(for_rows + for_pairs)} of memory, and "
        f"{_size(available)} is free. Close other programs, or {remedy}."
    )


def _free_bytes() -> int:
    """In a container psutil still tells of the whole machine."""
    free = psutil.virtual_memory().available
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no such file, or "max"
            free = min(free, int(path.read_text()) - psutil.Process().memory_info().rss)
    return max(free, 0)


def _size(count: int) -> str:
    return f"{number(count / 1e9, 2)} GB" if count >= 1e9 else f"{number(count / 1e6, 3)} MB"
