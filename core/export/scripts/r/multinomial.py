"""A multinomial model in R."""

from core.export.scripts.draft import Draft, NoEquivalent, enclosed
from core.export.scripts.r.formula import Formula
from core.export.scripts.r.passages import weighting, write_results
from core.models.design.cases import counts_cases

_RESULTS = """
covariance <- solve(model$Hessian, tol = 0)
estimate <- setNames(c(t(coef(model))), rownames(covariance))
"""


def write(formula: Formula, level: float, draft: Draft) -> None:
    if formula.fit.design.offset is not None:
        raise NoEquivalent("R’s multinom takes another kind of offset.")
    arguments = [formula.whole(), "data = d", *weighting(formula.fit, formula.columns)]
    arguments += ["Hess = TRUE", "trace = FALSE", "reltol = 1e-15", "maxit = 5000", "MaxNWts = 1e6"]
    formula.write(draft)
    draft.add(enclosed("model <- nnet::multinom(", arguments, ")"), _RESULTS)
    write_results(formula.fit, draft, level, "Inf", by_cases=counts_cases(formula.fit.design))
