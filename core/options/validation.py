"""The choices on a model's Validate tab. The folds belong to the model, as tuning shares them."""

from msgspec import Struct

from core.names import ColumnName


class ValidationOptions(Struct, frozen=True, omit_defaults=True):
    wanted: bool = False  # the user has chosen something here, so whole reports include it
    by: ColumnName | None = None  # the column of the subgroups
    measure: str = ""  # the one that is plotted for each subgroup
    despite_leaks: bool = False  # show figures that something learnt from all rows flatters
