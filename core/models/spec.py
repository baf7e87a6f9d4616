"""What the user asked of a model, as plain data."""

from typing import Literal

from msgspec import Struct

from core.formula.syntax import Expr, column_names
from core.names import ColumnName

Term = tuple[Expr, ...]
"""The variables that are multiplied: one for a main effect, several for an interaction."""

ErrorMethod = Literal["classical", "HC0", "HC1", "HC2", "HC3", "cluster", "hac", "bootstrap"]


class Part(Struct, frozen=True, omit_defaults=True):
    """One linear predictor. Terms are in order of degree, as R fits them."""

    terms: tuple[Term, ...] = ()
    intercept: bool = True
    offsets: tuple[Expr, ...] = ()

    @property
    def variables(self) -> tuple[Expr, ...]:
        return tuple(dict.fromkeys(variable for term in self.terms for variable in term))

    @property
    def predictors(self) -> tuple[str, ...]:
        """The columns behind the terms."""
        return column_names(*self.variables)


class Errors(Struct, frozen=True, omit_defaults=True):
    """How standard errors are found."""

    method: ErrorMethod = "classical"
    cluster: ColumnName | None = None
    lags: int | None = None  # Newey-West's; by default they follow from the number of rows
    resamples: int = 1000
    seed: int = 1


class ModelSpec(Struct, frozen=True, omit_defaults=True):
    outcome: Expr | None = None
    main: Part = Part()
    references: tuple[tuple[ColumnName, str], ...] = ()  # (column, level)
    family: str = "gaussian"
    link: str | None = None  # by default the family's first
    event: str | None = None
    weights: ColumnName | None = None
    trials: ColumnName | None = None
    exposure: ColumnName | None = None
    errors: Errors = Errors()
    time: ColumnName | None = None  # the order of the rows; by default the file's
    firth: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that a row needs a value in."""
        outcome = () if self.outcome is None else (self.outcome,)
        named = column_names(*outcome, *self.main.variables, *self.main.offsets)
        cluster = self.errors.cluster if self.errors.method == "cluster" else None
        roles = (self.weights, self.trials, self.exposure, cluster, self.time)
        return tuple(dict.fromkeys([*named, *(name for name in roles if name is not None)]))
