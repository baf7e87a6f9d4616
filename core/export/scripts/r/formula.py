"""A model's variables as columns of `d`, and its formula over them."""

from core.data.dataset import Dataset
from core.export.scripts.draft import Draft, NoEquivalent, enclosed, literal
from core.export.scripts.expressions import R, Translator
from core.export.scripts.r.columns import Columns, vector
from core.export.scripts.variables import event_of, levels_by_value, outcome_factor
from core.formula.syntax import Call, Expr, Name, written
from core.models.design.blueprint import Blueprint, Factor, Variable
from core.models.fit import Fit


class Formula:
    """Gives the pieces of a formula, and gathers the lines that make the columns they name."""

    def __init__(self, fit: Fit, data: Dataset, columns: Columns) -> None:
        self.fit, self.columns = fit, columns
        self.translate = Translator(R, data, lambda name: f"data${columns[name]}")
        self._lines = ["d <- data"]

    def write(self, draft: Draft) -> None:
        draft.add(*dict.fromkeys(self._lines))

    def assigned(self, key: object, wish: str, value: str) -> str:
        name = self.columns.named(key, wish)
        if value != f"data${name}":
            self._lines.append(f"d${name} <- {value}")
        return name

    def whole(self, *further: str) -> str:
        """The outcome on the main terms, and on any further pieces."""
        fit, blueprint = self.fit, self.fit.design.blueprint
        offsets = list(map(self.translate, blueprint.offsets))
        offsets += [f"log({self.translate(Name(fit.spec.exposure))})"] if fit.spec.exposure else []
        # R² is then of what the offset leaves, as it is here.
        taken, offsets = (offsets, []) if fit.family.least_squares else ([], offsets)
        pieces = [*self.terms(blueprint), *self.offset(offsets), *further]
        return f"{self._outcome(taken)} ~ {' + '.join(pieces) or '1'}"

    def terms(self, blueprint: Blueprint) -> list[str]:
        _check_coding(blueprint)
        names = {variable.expr: self._variable(variable) for variable in blueprint.variables}
        terms = (_term(term, names) for term in blueprint.terms)
        return [*["0"] * (not blueprint.intercept), *terms]

    def offset(self, values: list[str]) -> list[str]:
        if not values:
            return []
        return [f"offset({self.assigned(tuple(values), 'offset', ' + '.join(values))})"]

    def _variable(self, variable: Variable) -> str:
        return self._named(variable.expr, _value(variable, self.fit, self.translate))

    def _named(self, expr: Expr, value: str) -> str:
        return self.assigned(
            expr.name if isinstance(expr, Name) else expr, written(expr, str), value
        )

    def _outcome(self, less: list[str]) -> str:
        fit, spec = self.fit, self.fit.spec
        assert spec.outcome is not None
        if levels := outcome_factor(fit):
            value = _value(levels, fit, self.translate)
        else:
            value = " - ".join([self.translate(event_of(fit)), *less])
        if isinstance(spec.outcome, Name) and value != self.translate.column(spec.outcome.name):
            name = self.assigned((spec.outcome,), "outcome", value)
        else:
            name = self._named(spec.outcome, value)
        return f"cbind({name}, {self.columns[spec.trials]} - {name})" if spec.trials else name


def _term(term: tuple[Variable, ...], names: dict[Expr, str]) -> str:
    for variable in term:
        if knots := _smooth_knots(variable):
            by = "".join(_by(other, names[other.expr]) for other in term if other is not variable)
            return f's({names[variable.expr]}, bs = "cr", k = {knots}{by})'
    return ":".join(names[each.expr] for each in term)


def _by(variable: Variable, name: str) -> str:
    """For an ordered factor, mgcv fits each later level's difference from the first."""
    differences = isinstance(variable, Factor) and variable.contrasted
    return f", by = ordered({name})" if differences else f", by = {name}"


def _smooth_knots(variable: Variable) -> int:
    """Zero unless it is a smooth curve."""
    smooth = isinstance(variable.expr, Call) and variable.expr.function == "s"
    return len(variable.labels) + 1 if smooth else 0


def _check_coding(blueprint: Blueprint) -> None:
    if any(len(factor.levels) < 2 for factor in blueprint.factors):
        raise NoEquivalent("R fits no predictor that has a single level. Take it out of the model.")
    alone = any(isinstance(term[0], Factor) for term in blueprint.terms if len(term) == 1)
    coded = (v.contrasted for term in blueprint.terms for v in term if isinstance(v, Factor))
    if not blueprint.intercept and not alone and any(coded):
        raise NoEquivalent("Without an intercept, R gives this interaction other coefficients.")


def _value(variable: Variable, fit: Fit, translate: Translator) -> str:
    learnt = variable.learnt
    if isinstance(variable, Factor):
        if labels := levels_by_value(variable, fit):
            value = f"factor({translate(learnt)}, labels = {vector(labels)})"
        elif isinstance(learnt, Name):
            value = translate.column(learnt.name)
            labels = translate.data[learnt.name].level_names
        else:
            value = translate(learnt)
        if labels == variable.levels:
            return value
        return enclosed(f"factor({value}, levels = c(", map(literal, variable.levels), "))")
    if variable.basis is None or _smooth_knots(variable):
        return translate(learnt)
    assert isinstance(variable.expr, Call)
    if variable.expr.function == "poly":
        return f"poly({translate(learnt)}, {variable.basis.size})"
    if variable.expr.function in ("ns", "bs") and hasattr(variable.basis, "knots"):
        start = f"splines::{variable.expr.function}({translate(learnt)}, knots = c("
        return enclosed(start, map(repr, variable.basis.knots[1:-1]), "))")
    raise NoEquivalent(f"R has no equivalent for {written(variable.expr)}.")
