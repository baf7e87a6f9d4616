"""Ridge, lasso and elastic-net models in R."""

from core.export.scripts.draft import Draft, NoEquivalent, enclosed
from core.export.scripts.r.formula import Formula
from core.models.penalised.fit import PenalisedFit

_FITTING = """
# glmnet rescales the penalty factors to a mean of 1, which lambda makes up for. Given a family
# as an object, it leaves the outcome's scale alone.
glmnet::glmnet.control(epsnr = 1e-12, mxitnr = 200)
model <- glmnet::glmnet(X[, -1], y, family = family, weights = weights,
    offset = model.offset(frame), alpha = alpha, lambda = lambda * mean(penalised),
    penalty.factor = penalised, thresh = 1e-20)
estimate <- coef(model)[, 1]
coefficients <- data.frame(estimate)
print(coefficients)
fit_summary <- c(n = nrow(X), lambda = lambda)
"""


def write(formula: Formula, level: float, draft: Draft) -> None:
    """At the lambda of our fit, however that was found."""
    fit, columns, whole = formula.fit, formula.columns, formula.whole()
    assert isinstance(fit, PenalisedFit)
    spec, penalty = fit.spec, fit.shrinkage.penalty
    if len(fit.parameters) < 3:
        raise NoEquivalent("glmnet takes no model with a single predictor.")
    if penalty.strength is None:
        draft.lacks("the choice of lambda, since R would draw other folds. Ours is taken as given")
    free = [str(at) for at, term in enumerate(spec.main.terms, start=1) if penalty.spares(term)]
    weights = [f"d${columns[name]}" for name in (spec.weights, spec.trials) if name]
    formula.write(draft)
    draft.add(
        f"frame <- model.frame({whole}, d)",
        'X <- model.matrix(attr(frame, "terms"), frame)',
        "y <- model.response(frame)",
        "y <- y[, 1] / rowSums(y)" * bool(spec.trials),
        f"weights <- {' * '.join(weights) or 'rep(1, nrow(X))'}",
        enclosed('penalised <- as.numeric(!attr(X, "assign")[-1] %in% c(', free, "))"),
        f"family <- {'quasibinomial' if fit.family.takes_event else fit.family.in_scripts.r}()",
        f"alpha <- {penalty.lasso_share!r}",
        f"lambda <- {fit.shrinkage.strength!r}",
    )
    draft.add(_FITTING)
