"""The new rows on a model's Predict tab."""

from msgspec import Struct

from core.formula.syntax import Call

Case = tuple[Call, ...]
"""The values that were typed, each as `column == "text"`, a form that follows the renaming of
columns and of levels. The other columns take typical values."""


class NewRows(Struct, frozen=True, dict=True):
    """A copy of a file as it was read, so that nothing depends on the file afterwards."""

    source: str  # its name, columns and notices: a project's `source` record, as JSON
    cells: bytes  # Parquet


class PredictOptions(Struct, frozen=True, omit_defaults=True):
    cases: tuple[Case, ...] = ((),)
    editing: int = 0  # the case whose values are in the fields
    file: NewRows | None = None  # shown in place of the cases
