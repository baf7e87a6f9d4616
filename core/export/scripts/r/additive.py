"""An additive model in R."""

from core.export.scripts.draft import Draft, NoEquivalent, enclosed
from core.export.scripts.r.formula import Formula
from core.export.scripts.r.passages import weighting, write_results

_AS_GLM = (
    "1 - {}()$aic(  # as in glm()\n"
    "    model$y, 1, fitted(model), model$prior.weights, deviance(model)) / 2"
)
_RESULTS = """
parametric <- seq_len(model$nsdf)
estimate <- coef(model)[parametric]
covariance <- vcov(model)[parametric, parametric, drop = FALSE]
smooths <- as.data.frame(summary(model)$s.table)
print(smooths)
"""


def write(formula: Formula, level: float, draft: Draft) -> None:
    fit = formula.fit
    if not (family := fit.family.in_scripts.r):
        raise NoEquivalent(f"There is no equivalent for this {fit.family.in_words} model.")
    arguments = [formula.whole(), "data = d", *weighting(fit, formula.columns)]
    arguments += [f'family = {family}(link = "{fit.link.name}")', 'method = "REML"']
    arguments.append('control = list(scale.est = "pearson", newton = list(conv.tol = 1e-9))')
    formula.write(draft)
    draft.add("library(mgcv)", enclosed("model <- gam(", arguments, ")"), _RESULTS)
    error_df = "df.residual(model)" if fit.family.free_dispersion else "Inf"
    # mgcv's own AIC also charges for the choice of smoothness.
    count = f"sum(model$edf) + {fit.family.extra_parameters}"
    shaped = (
        fit.family.log_likelihood and fit.family.free_dispersion and not fit.family.least_squares
    )
    own = {"likelihood": _AS_GLM.format(family)} if shaped else {}
    write_results(
        fit, draft, level, error_df, ["deviance = deviance(model)"], count, by_cases=False, **own
    )
