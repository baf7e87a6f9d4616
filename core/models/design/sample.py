"""Which rows a model uses, and why it leaves out the others."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Ints, Mask, Rows
from core.data.dataset import Dataset
from core.errors import UserError
from core.formula.evaluate import as_numbers
from core.models.spec import ModelSpec
from core.report.controls import Button, SelectRows
from core.report.formatting import counted, listed, quoted, row_list


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Ints | range  # a range when they are the whole table
    total: int
    omitted: Mapping[str, int]  # by cause, in the words of the data's omissions
    incomplete: int
    missing: Mapping[str, int]  # by column, where that drops the row; a row may lack several
    weightless: int

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def index(self) -> Rows:
        """Takes these rows from a column, without a copy if it can."""
        return slice(None) if isinstance(self.rows, range) else self.rows

    @cached_property
    def positions(self) -> Ints:
        return np.arange(self.total) if isinstance(self.rows, range) else self.rows

    def spread(self, chosen: Mask) -> Mask:
        """From a mask over the rows in use to one over the table."""
        mask = np.zeros(self.total, dtype=np.bool_)
        mask[self.index] = chosen
        return mask

    def showing(self, chosen: Mask, label: str = "Show these rows") -> Button:
        return Button(label, SelectRows(self.spread(chosen)))

    def refuse(self, faulty: Mask, message: str, *remedies: Button) -> None:
        """Stops if any row in use is faulty, naming them where the message says "<rows>"."""
        if faulty.any():
            before, _, after = message.rpartition("<rows>")
            raise UserError(
                before + row_list(self.positions[faulty]) + after,
                remedies=(*remedies, self.showing(faulty)),
            )


def select_rows(data: Dataset, spec: ModelSpec) -> Sample:
    used = np.ones(data.row_count, dtype=np.bool_)

    def leave_out(rows: Mask) -> int:
        count = int(np.count_nonzero(used & rows))
        used[:] &= ~rows
        return count

    omitted: dict[str, int] = {}
    for omission in data.omissions:
        if count := leave_out(omission.rows):
            omitted[omission.cause] = omitted.get(omission.cause, 0) + count
    available = used.copy()
    if not available.any():
        causes = listed(f"{counted(count, 'row')} {cause}" for cause, count in omitted.items())
        raise UserError(f"No rows are left to fit: {causes or 'the table is empty'}.")

    missing, incomplete = {}, 0
    to_fill = set(() if spec.missing == "drop" else spec.fillable)
    required = (data[name] for name in spec.columns if name not in to_fill)
    for column in (column for column in required if column.missing_count):
        gaps = column.missing() & available
        if np.array_equal(gaps, available):
            raise UserError(f"“{column.name}” has no values. Take it out of the model.")
        if gaps.any():
            missing[column.name] = int(np.count_nonzero(gaps))
            incomplete += leave_out(gaps)
    if not used.any():
        raise UserError(f"No row has a value in all of {quoted(missing)}. Take one of them out.")

    weightless = 0
    for name in filter(None, (spec.weights, spec.trials)):
        weightless += leave_out(as_numbers(data[name]) == 0)
        if not used.any():
            raise UserError(f"“{name}” is 0 in every row, which leaves nothing to fit.")
    rows = range(len(used)) if used.all() else np.flatnonzero(used)
    return Sample(rows, len(used), omitted, incomplete, missing, weightless)
