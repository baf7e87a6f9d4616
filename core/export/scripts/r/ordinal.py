"""An ordinal model in R."""

from core.export.scripts.draft import Draft, NoEquivalent, enclosed
from core.export.scripts.r.formula import Formula
from core.export.scripts.r.passages import weighting, write_results
from core.models.design.cases import counts_cases

_METHODS = {"logit": "logistic"}
_RESULTS = """
estimate <- coef(model)
covariance <- vcov(model)[names(estimate), names(estimate), drop = FALSE]
thresholds <- model$zeta
print(thresholds)
"""


def write(formula: Formula, level: float, draft: Draft) -> None:
    fit = formula.fit
    if not fit.spec.main.terms:
        raise NoEquivalent("R’s polr needs a predictor.")
    method = f'method = "{_METHODS.get(fit.link.name, fit.link.name)}"'
    arguments = [formula.whole(), "data = d", *weighting(fit, formula.columns), method]
    arguments += ["Hess = TRUE", "control = list(reltol = 1e-15, maxit = 5000)"]
    formula.write(draft)
    draft.add(
        "# polr's standard errors come from numerical derivatives, and are good to a few digits.",
        enclosed("model <- MASS::polr(", arguments, ")"),
        _RESULTS,
    )
    write_results(fit, draft, level, "Inf", by_cases=counts_cases(fit.design))
