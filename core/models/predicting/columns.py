"""The columns that new rows need, and a new table as the model takes it."""

from core.data.dataset import Dataset
from core.data.reading.convert import converted
from core.errors import UserError
from core.formula.syntax import Name, column_names
from core.models.design.filling import filled, indicator_names
from core.models.fit import Fit
from core.models.predicting.equation import Equation, equation_of
from core.report.formatting import quoted


def offset_columns(fit: Fit | Equation) -> tuple[str, ...]:
    exposure = [Name(fit.spec.exposure)] if fit.spec.exposure else []
    return column_names(*(each for part in fit.spec.parts for each in part.offsets), *exposure)


def needed_columns(fit: Fit | Equation) -> tuple[str, ...]:
    """Not the indicators of missing values, which the model makes for itself."""
    made = indicator_names((fit.design if isinstance(fit, Fit) else fit).blueprint.fills)
    slopes = column_names(*(x for each in fit.spec.main.groupings for x in each.slopes))
    given = (name for name in (*fit.spec.predictors, *slopes) if name not in made)
    return tuple(dict.fromkeys([*given, *offset_columns(fit)]))


def group_columns(fit: Fit | Equation) -> tuple[str, ...]:
    """Those that only name a row's group. Without them, every group is new."""
    groups = equation_of(fit).groups if fit.spec.main.groupings else ()
    names = dict.fromkeys(name for each in groups for name in each.columns)
    return tuple(name for name in names if name not in needed_columns(fit))


def helpful_columns(fit: Fit | Equation) -> tuple[str, ...]:
    """Those that are needed, the groups, and any weights on which the limits for one case rest."""
    weights = [fit.spec.weights] if fit.spec.weights and fit.family.least_squares else []
    return tuple(dict.fromkeys([*needed_columns(fit), *group_columns(fit), *weights]))


def conformed(fit: Fit | Equation, data: Dataset) -> Dataset:
    """The new table as the model takes it: `retyped`, and with gaps filled as in training."""
    return filled(equation_of(fit).blueprint.fills, retyped(fit, data))


def retyped(fit: Fit | Equation, data: Dataset) -> Dataset:
    """The new table, with the model's columns of the kinds that they were fitted as."""
    if absent := [name for name in needed_columns(fit) if name not in data]:
        raise UserError(f"The new data have no column {quoted(absent)}, which the model needs.")
    kinds = dict(equation_of(fit).kinds)
    for name in (name for name in helpful_columns(fit) if name in data):
        data = data.with_column(converted(data[name], kinds[name]))
    return data
