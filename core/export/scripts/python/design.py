"""A model's outcome, weights, offset and design matrix in Python.

Each coefficient gets a line under its own name. patsy's formulas would code some interactions and
splines differently, and would run users' names as code.
"""

from collections.abc import Iterator

from core.data.dataset import Dataset
from core.export.scripts.draft import Draft, NoEquivalent, enclosed, literal
from core.export.scripts.expressions import PYTHON, Translator
from core.export.scripts.variables import event_of, levels_by_value, outcome_factor
from core.formula.syntax import Call, Name, written
from core.models.design.blueprint import Blueprint, Factor, Variable, parameters
from core.models.fit import Fit

_BS = '''
def bs(x, knots, derivative=0):
    """Cubic B-splines, as R's bs()."""
    padded = np.r_[[knots[0]] * 3, knots, [knots[-1]] * 3]
    return interpolate.BSpline(padded, np.eye(len(knots) + 2)[:, 1:], 3)(x, derivative)
'''
_NS = '''
def ns(x, knots):
    """Natural cubic splines, as R's ns()."""
    bends = bs([knots[0], knots[-1]], knots, derivative=2)
    return bs(x, knots) @ np.linalg.qr(bends.T, mode="complete")[0][:, 2:]
'''
_POLY = '''
def poly(x, degree):
    """Orthonormal polynomials, as R's poly()."""
    x = np.asarray(x) - np.mean(x)
    columns = np.full((len(x), 1), len(x) ** -0.5)
    for _ in range(degree):
        new = x * columns[:, -1]
        new -= columns @ (columns.T @ new)
        columns = np.column_stack([columns, new / np.linalg.norm(new)])
    return columns[:, 1:]
'''
_BASES = {"bs": [_BS], "ns": [_BS, _NS], "poly": [_POLY]}


def basis_functions(fits: list[Fit]) -> list[str]:
    exprs = (expr for fit in fits for part in fit.spec.parts for expr in part.variables)
    used = (_BASES.get(expr.function, []) for expr in exprs if isinstance(expr, Call))
    return list(dict.fromkeys(function for functions in used for function in functions))


def column(name: str) -> str:
    return f"data[{literal(name)}]"


def write_design(fit: Fit, data: Dataset, draft: Draft) -> None:
    spec, translate = fit.spec, Translator(PYTHON, data, column)
    weights = [column(name) for name in (spec.weights, spec.trials) if name]
    if factor := outcome_factor(fit):
        draft.add(enclosed("levels = [", map(literal, factor.levels), "]"))
        outcome = f"pd.Index(levels).get_indexer({_value(factor, fit, translate)})"
    else:
        outcome = translate(event_of(fit)) + (f" / {column(spec.trials)}" if spec.trials else "")
    draft.add(
        f"y = np.asarray({outcome})",
        f"weights = np.asarray({' * '.join(weights)})" if weights else "weights = np.ones(len(y))",
    )
    write_predictors(fit, data, draft)


def write_predictors(
    fit: Fit, data: Dataset, draft: Draft, matrix: str = "X", offset: str = "offset"
) -> None:
    blueprint, spec, translate = fit.design.blueprint, fit.spec, Translator(PYTHON, data, column)
    offsets = [translate(each) for each in blueprint.offsets]
    offsets += [f"np.log({column(spec.exposure)})"] if spec.exposure else []
    total = f"np.asarray({' + '.join(offsets)})" if offsets else "np.zeros(len(y))"
    draft.add(f"{offset} = {total}")
    write_matrix(matrix, blueprint, fit, data, draft)
    if fit.aliased.any():
        names = [each.name for each, lost in zip(fit.parameters, fit.aliased, strict=True) if lost]
        dropping = enclosed("X = X.drop(columns=[", map(literal, names), "])")
        draft.add("# These repeat other columns, and so have no estimate.", dropping)


def write_matrix(name: str, blueprint: Blueprint, fit: Fit, data: Dataset, draft: Draft) -> None:
    translate = Translator(PYTHON, data, column)
    if derived := [v for v in blueprint.variables if not _is_plain(v, data)]:
        values = (f"    {literal(written(v.expr))}: {_value(v, fit, translate)}," for v in derived)
        draft.add("derived = {", *values, "}")
    lines = _design_columns(blueprint, data)
    draft.add(f"{name} = pd.DataFrame({{", *lines, "}, index=data.index).astype(float)")


def _is_plain(variable: Variable, data: Dataset) -> bool:
    """Whether it is a column of the data, as it stands."""
    expr = variable.expr
    return isinstance(expr, Name) and data[expr.name].has_levels == isinstance(variable, Factor)


def _value(variable: Variable, fit: Fit, translate: Translator) -> str:
    value = translate(variable.learnt)
    if isinstance(variable, Factor):
        start = f"pd.Categorical({value}).rename_categories(["
        labels = levels_by_value(variable, fit)
        return enclosed(start, map(literal, labels), "])", "    ") if labels else value
    if variable.basis is None:
        return value
    assert isinstance(variable.expr, Call)
    if (function := variable.expr.function) == "poly":
        return f"poly({value}, {variable.basis.size})"
    if function in _BASES and hasattr(variable.basis, "knots"):
        return enclosed(f"{function}({value}, [", map(repr, variable.basis.knots), "])", "    ")
    raise NoEquivalent(f"Python has no equivalent for {written(variable.expr)}.")


def _design_columns(blueprint: Blueprint, data: Dataset) -> Iterator[str]:
    def part(variable: Variable, label: str) -> str:
        expr = variable.expr
        plain = isinstance(expr, Name) and _is_plain(variable, data) and column(expr.name)
        source = plain or f"derived[{literal(written(expr))}]"
        if isinstance(variable, Factor):
            return f"({source} == {literal(label)})"
        return f"{source}[:, {int(label) - 1}]" if variable.basis else source

    own = parameters(blueprint)
    if len({each.name for each in own}) < len(own):
        raise NoEquivalent("Two coefficients have the same name. Rename a column or a level.")
    for parameter in own:
        term = () if parameter.term is None else blueprint.terms[parameter.term]
        product = " * ".join(map(part, term, parameter.labels))
        yield f"    {literal(parameter.name)}: {product or 1},"
