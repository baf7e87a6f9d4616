"""What the user asked of a model, as plain data."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct, structs

from core.formula.syntax import Call, Expr, column_names
from core.names import ColumnName

Term = tuple[Expr, ...]
"""The variables that are multiplied: one for a main effect, several for an interaction."""

ErrorMethod = Literal["classical", "HC0", "HC1", "HC2", "HC3", "cluster", "hac", "bootstrap"]
FoldMethod = Literal["automatic", "random", "stratified", "grouped", "time", "column"]
MissingMethod = Literal["drop", "median", "indicators"]
PenaltyKind = Literal["lasso", "ridge", "elasticnet"]


class Grouping(Struct, frozen=True, omit_defaults=True):
    """Random effects, as in (1 + x | group), or with no correlation, (1 + x || group)."""

    by: Term  # several variables where one is nested in another
    slopes: tuple[Expr, ...] = ()
    intercept: bool = True
    correlated: bool = True


class Part(Struct, frozen=True, omit_defaults=True):
    """One linear predictor. Terms are in order of degree, as R fits them."""

    terms: tuple[Term, ...] = ()
    intercept: bool = True
    offsets: tuple[Expr, ...] = ()
    groupings: tuple[Grouping, ...] = ()

    @property
    def variables(self) -> tuple[Expr, ...]:
        return tuple(dict.fromkeys(variable for term in self.terms for variable in term))

    @property
    def smooths(self) -> tuple[Expr, ...]:
        return tuple(x for x in self.variables if isinstance(x, Call) and x.function == "s")

    @property
    def predictors(self) -> tuple[str, ...]:
        """The columns behind the terms."""
        return column_names(*self.variables)

    @property
    def columns(self) -> tuple[str, ...]:
        random = (expr for each in self.groupings for expr in (*each.slopes, *each.by))
        return column_names(*self.variables, *self.offsets, *random)


class Zeros(Struct, frozen=True, omit_defaults=True):
    """A second part of a count model, for whether the count is zero."""

    kind: Literal["inflated", "hurdle"] = "inflated"
    part: Part = Part()


class Errors(Struct, frozen=True, omit_defaults=True):
    """How standard errors are found."""

    method: ErrorMethod = "classical"
    cluster: ColumnName | None = None
    lags: int | None = None  # Newey-West's; by default they follow from the number of rows
    resamples: int = 1000
    seed: int = 1


class Folds(Struct, frozen=True, omit_defaults=True):
    """How rows are divided for cross-validation."""

    method: FoldMethod = "automatic"
    count: int = 10  # a fold column brings its own
    repeats: int = 1  # where the division is random
    column: ColumnName | None = None  # of the groups, the times or the folds
    seed: int = 1

    @property
    def given(self) -> str | None:
        """The column that does nothing but name the folds, if there is one."""
        return self.column if self.method == "column" else None


class Penalty(Struct, frozen=True, omit_defaults=True):
    kind: PenaltyKind = "lasso"
    l1_ratio: float = 0.5  # the elastic net's
    strength: float | None = None  # lambda; by default cross-validation finds it, by `rule`
    rule: Literal["best", "one_se"] = "best"
    unpenalised: tuple[Term, ...] = ()

    @property
    def lasso_share(self) -> float:
        return {"lasso": 1.0, "ridge": 0.0}.get(self.kind, self.l1_ratio)

    def spares(self, term: Term) -> bool:
        return any(set(term) == set(other) for other in self.unpenalised)


class Selection(Struct, frozen=True, omit_defaults=True):
    """The model's terms are then only candidates."""

    criterion: Literal["aic", "bic"] = "aic"
    search: Literal["stepwise", "forward", "backward", "subsets"] = "stepwise"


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
    penalty: Penalty | None = None
    folds: Folds = Folds()
    missing: MissingMethod = "drop"  # "indicators" fills as "median" does, and marks the rows
    selection: Selection | None = None
    preselected: bool = False  # the terms were kept from a search of these same rows
    reml: bool = True  # of a mixed model; else maximum likelihood
    ar1: bool = False  # the errors follow one another, in the order of `time`
    series: ColumnName | None = None  # with `ar1`, where the rows hold several series
    zeros: Zeros | None = None
    order: tuple[str, ...] = ()  # of the outcome's levels: the lowest, or the baseline, first

    @property
    def parts(self) -> tuple[Part, ...]:
        return (self.main, self.zeros.part) if self.zeros else (self.main,)

    def with_parts(self, change: Callable[[Part], Part]) -> "ModelSpec":
        zeros = self.zeros and structs.replace(self.zeros, part=change(self.zeros.part))
        return structs.replace(self, main=change(self.main), zeros=zeros)

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part in self.parts for name in part.predictors))

    @property
    def follows_selection(self) -> bool:
        return self.preselected or self.selection is not None

    @property
    def fillable(self) -> tuple[str, ...]:
        """The columns that are predictors and nothing else."""
        others = self.with_parts(lambda part: structs.replace(part, terms=())).columns
        return tuple(name for name in self.predictors if name not in others)

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that the model reads."""
        outcome = () if self.outcome is None else (self.outcome,)
        named = (*column_names(*outcome), *(name for part in self.parts for name in part.columns))
        cluster = self.errors.cluster if self.errors.method == "cluster" else None
        arranging = (cluster, self.time, self.series, self.folds.column)
        roles = (self.weights, self.trials, self.exposure, *arranging)
        return tuple(dict.fromkeys([*named, *(name for name in roles if name is not None)]))
