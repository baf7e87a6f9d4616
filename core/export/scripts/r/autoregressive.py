"""Regression with AR(1) errors in R."""

from core.export.scripts.draft import Draft, enclosed
from core.export.scripts.r.formula import Formula
from core.export.scripts.r.passages import write_results
from core.export.scripts.variables import time_steps
from core.models.autoregressive.fit import SerialFit


def write(formula: Formula, level: float, draft: Draft) -> None:
    fit, columns = formula.fit, formula.columns
    assert isinstance(fit, SerialFit)
    even, series = fit.timeline.pace.even, fit.spec.series
    steps = columns[time_steps(fit).name]
    order = f"form = ~ {steps}" + (f" | {columns[series]}" if series else "")
    start = f"{max(min(fit.rho, 0.99), -0.99 if even else 0.01):.2g}"
    arguments = [formula.whole(), "data = d", 'method = "ML"']
    arguments.append(f"correlation = nlme::{'corAR1' if even else 'corCAR1'}({start}, {order})")
    formula.write(draft)
    draft.add(
        f"d <- d[order(d${steps}), ]",
        enclosed("model <- nlme::gls(", arguments, ")"),
        "estimate <- coef(model)\ncovariance <- vcov(model)",
    )
    rho = "rho = unname(coef(model$modelStruct$corStruct, unconstrained = FALSE))"
    write_results(fit, draft, level, "nrow(d) - length(estimate)", [rho, "sigma = model$sigma"])
