"""A model's variables as columns of `d`, and its formula over them."""

from core.data.dataset import Dataset
from core.export.scripts.draft import Draft, NoEquivalent, enclosed, literal
from core.export.scripts.expressions import R, Translator
from core.export.scripts.r.columns import Columns, vector
from core.export.scripts.variables import event_of, levels_by_value
from core.formula.syntax import Call, Expr, Name, written
from core.models.design.blueprint import Factor, Variable
from core.models.fit import Fit


def write_variables(fit: Fit, data: Dataset, columns: Columns, draft: Draft) -> str:
    """Returns the formula."""
    blueprint, spec = fit.design.blueprint, fit.spec
    _check_coding(fit)
    translate = Translator(R, data, lambda name: f"data${columns[name]}")
    lines = ["d <- data"]

    def assigned(key: object, wish: str, value: str) -> str:
        name = columns.named(key, wish)
        if value != f"data${name}":
            lines.append(f"d${name} <- {value}")
        return name

    def variable(expr: Expr, value: str) -> str:
        return assigned(expr.name if isinstance(expr, Name) else expr, written(expr, str), value)

    names = {v.expr: variable(v.expr, _value(v, fit, translate)) for v in blueprint.variables}
    offsets = [translate(offset) for offset in blueprint.offsets]
    offsets += [f"log({translate(Name(spec.exposure))})"] if spec.exposure else []
    assert spec.outcome is not None
    value = translate(event_of(fit))
    if offsets and fit.family.least_squares:  # R² is then of what the offset leaves, as it is here
        value, offsets = " - ".join([value, *offsets]), []
    if isinstance(spec.outcome, Name) and value != translate.column(spec.outcome.name):
        outcome = assigned((spec.outcome,), "outcome", value)
    else:
        outcome = variable(spec.outcome, value)
    if spec.trials:
        outcome = f"cbind({outcome}, {columns[spec.trials]} - {outcome})"
    terms = ["0"] * (not blueprint.intercept)
    terms += (":".join(names[each.expr] for each in term) for term in blueprint.terms)
    if offsets:
        terms.append(f"offset({assigned(tuple(offsets), 'offset', ' + '.join(offsets))})")
    draft.add(*lines)
    return f"{outcome} ~ {' + '.join(terms) or '1'}"


def _check_coding(fit: Fit) -> None:
    blueprint = fit.design.blueprint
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
    if variable.basis is None:
        return translate(learnt)
    assert isinstance(variable.expr, Call)
    if variable.expr.function == "poly":
        return f"poly({translate(learnt)}, {variable.basis.size})"
    if variable.expr.function in ("ns", "bs") and hasattr(variable.basis, "knots"):
        start = f"splines::{variable.expr.function}({translate(learnt)}, knots = c("
        return enclosed(start, map(repr, variable.basis.knots[1:-1]), "))")
    raise NoEquivalent(f"R has no equivalent for {written(variable.expr)}.")
