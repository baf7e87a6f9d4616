"""Models in R, and the tests between them."""

import math
from collections.abc import Iterator
from importlib import import_module

from core.explain.method import ratio_name
from core.export.scripts.draft import Draft, comment, enclosed, literal
from core.export.scripts.plan import Nested, Plan, nested_pairs, plans
from core.export.scripts.r.columns import Columns
from core.export.scripts.r.formula import Formula
from core.export.scripts.r.passages import WALD_LIMITS, WALD_TESTS, weighting
from core.export.scripts.subject import Subject
from core.models.inference.covariance import covariance, lags_of
from core.options import Comparison

_METHODS = ("classical", "HC0", "HC1", "HC2", "HC3", "cluster", "hac")

_JOINT_TEST = """
joint_test <- function(chi_square, df, error_df) {  # F, or chi-square if error_df is infinite
    data.frame(df, statistic = if (is.finite(error_df)) chi_square / df else chi_square,
        p_value = pf(chi_square / df, df, error_df, lower.tail = FALSE))
}
wald <- function(estimate, covariance, names) {
    sum(estimate[names] * solve(covariance[names, names], estimate[names], tol = 0))
}
"""
_PROFILE_LIMITS = """
# confint() interpolates the profile, so each limit is solved for here.
X <- model.matrix(model)[, names(estimate), drop = FALSE]
profile_limit <- function(j, side) {
    excess <- function(distance) {
        held <- (estimate[j] + side * distance) * X[, j]
        refit <- glm.fit(X[, -j, drop = FALSE], model$y, model$prior.weights,
            start = estimate[-j] + side * distance * covariance[-j, j] / covariance[j, j],
            offset = if (is.null(model$offset)) held else model$offset + held,
            family = family(model), control = glm.control(1e-12, 100))
        (refit$deviance - deviance(model)) / dispersion - qchisq(level, 1)
    }
    found <- uniroot(excess, c(0, margin[j]), extendInt = "upX", tol = 1e-9 * margin[j])
    estimate[j] + side * found$root
}
coefficients$conf_low <- sapply(seq_along(estimate), profile_limit, -1)
coefficients$conf_high <- sapply(seq_along(estimate), profile_limit, 1)
"""
_RATIOS = """
coefficients[c("ratio", "ratio_low", "ratio_high")] <-
    exp(coefficients[c("estimate", "conf_low", "conf_high")])
"""


def write_models(subject: Subject, columns: Columns, draft: Draft) -> None:
    made = plans(subject, draft, lambda family: family.in_scripts.r, _METHODS)
    compared = isinstance(subject.analysis, Comparison)
    if compared or any(plan.overall for plan in made.values()):
        draft.add(_JOINT_TEST, "models <- list()" * compared)
    for plan in made.values():
        if compared:
            draft.add(comment(f"{plan.name} ----"), f'cat("\\n", {literal(plan.name)}, "\\n")')
        formula = Formula(plan.fit, subject.filled, columns)
        if plan.kind:
            import_module(f"{__package__}.{plan.kind}").write(formula, plan.level, draft)
        else:
            whole = formula.whole()
            formula.write(draft)
            _write_model(plan, whole, columns, draft)
        if compared:
            kept = ["coefficients", "fit_summary", "estimate"]
            kept += ["covariance", "dispersion", "error_df"] * bool(plan.errors)
            draft.add(f"models[[{literal(plan.name)}]] <- mget(c({', '.join(map(literal, kept))}))")
    if pairs := list(nested_pairs(subject, made, draft)):
        draft.add("# The tests between the models ----", "nested_tests <- NULL")
        for pair in pairs:
            draft.add(*_nested(pair))
        draft.add("print(nested_tests)")


def _write_model(plan: Plan, formula: str, columns: Columns, draft: Draft) -> None:
    draft.add(_fitting(plan, formula, columns), "estimate <- coef(model, complete = FALSE)")
    draft.add(*_coefficients(plan, columns), "print(coefficients)")
    summary = enclosed("fit_summary <- c(", _summary(plan), ")")
    draft.add(summary, "print(data.frame(fit_summary))")
    draft.add(*_tests(plan))


def _fitting(plan: Plan, formula: str, columns: Columns) -> str:
    fit, link = plan.fit, plan.fit.link.name
    arguments = [formula, "data = d", *weighting(fit, columns)]
    if fit.family.least_squares:
        return enclosed("model <- lm(", arguments, ")")
    if plan.has_theta:
        function, family = "MASS::glm.nb", f"link = {link}"
    else:
        function, family = "glm", f'family = {plan.family.in_scripts.r}("{link}")'
    arguments.append(family)
    if link in ("identity", "inverse") and fit.spec.main.intercept:  # or it may find no valid start
        mean = float(fit.design.y.mean())
        start = mean if link == "identity" else 1 / mean
        arguments.append(f"start = c({start:.4g}, rep(0, {len(fit.parameters) - 1}))")
    if fit.spec.firth:
        arguments += ["method = brglm2::brglmFit", 'type = "MPL_Jeffreys"']
        arguments += ["epsilon = 1e-10", "maxit = 500"]
    elif not fit.aliased.any():  # a finer tolerance would also keep R from seeing collinearity
        arguments.append("control = glm.control(1e-12, 100)")
    poisson = "# There is no overdispersion, so the fit is Poisson's.\n"
    return poisson * (plan.family is not fit.family) + enclosed(
        f"model <- {function}(", arguments, ")"
    )


def _covariance(plan: Plan, columns: Columns) -> str:
    spec = plan.fit.spec
    if plan.errors == "classical":
        return "vcov(model, complete = FALSE)"
    if plan.errors == "cluster":
        values = f"data${columns[spec.errors.cluster or '']}"
        kind = "HC1" if plan.fit.family.least_squares else "HC0"
        arguments = ["model", f"cluster = match({values}, unique({values}))", f'type = "{kind}"']
        return enclosed("sandwich::vcovCL(", arguments, ")")
    if plan.errors == "hac":
        arguments = ["model", f"lag = {lags_of(plan.fit)}", "prewhite = FALSE", "adjust = TRUE"]
        arguments += [f"order.by = as.numeric(data${columns[spec.time]})"] if spec.time else []
        return enclosed("sandwich::NeweyWest(", arguments, ")")
    return f'sandwich::vcovHC(model, type = "{plan.errors}")'


def _coefficients(plan: Plan, columns: Columns) -> Iterator[str]:
    if not plan.errors:
        yield "coefficients <- data.frame(estimate)"
        return
    yield comment(f"Standard errors are {covariance(plan.fit).description}.")
    yield f"covariance <- {_covariance(plan, columns)}"
    yield f"error_df <- {'Inf' if math.isinf(plan.df) else int(plan.df)}"
    pearson = 'sum(residuals(model, "pearson")^2) / df.residual(model)'
    yield f"dispersion <- {pearson if plan.fit.family.free_dispersion else 1}"
    yield "coefficients <- data.frame(estimate, std_error = sqrt(diag(covariance)))"
    if plan.limits:
        yield f"level <- {plan.level!r}"
        yield from (WALD_TESTS, _PROFILE_LIMITS if plan.limits == "profile" else WALD_LIMITS)
        yield _RATIOS * bool(ratio_name(plan.fit))


def _summary(plan: Plan) -> Iterator[str]:
    fit = plan.fit
    yield from ("n = nobs(model)", "df_residual = df.residual(model)", "deviance = deviance(model)")
    if fit.is_perfect or fit.spec.firth:
        return
    if fit.family.least_squares:
        yield "r_squared = summary(model)$r.squared"
        yield from ("adj_r_squared = summary(model)$adj.r.squared", "sigma = sigma(model)")
    else:
        yield "null_deviance = model$null.deviance"
        yield "pseudo_r_squared = 1 - deviance(model) / model$null.deviance"
    if plan.has_theta:
        yield "theta = model$theta"
    if fit.family.log_likelihood:
        value, count = "logLik(model)", fit.rank + fit.family.extra_parameters
        if fit.family.takes_trials and fit.spec.weights and not fit.spec.trials:
            value = "-deviance(model) / 2"  # logLik() would round the weights
        yield f"log_likelihood = {value}"
        yield f"aic = 2 * {count} - 2 * {value}"
        yield f"bic = log(nobs(model)) * {count} - 2 * {value}"


def _tests(plan: Plan) -> Iterator[str]:
    fit = plan.fit
    if plan.overall:
        slopes = "names(estimate)" + "[-1]" * fit.spec.main.intercept
        loss = f"wald(estimate, covariance, {slopes})"
        if plan.by_refitting:
            loss = "(model$null.deviance - deviance(model)) / dispersion"
        arguments = [loss, f"{fit.rank - fit.spec.main.intercept}", "error_df"]
        yield from (enclosed("overall_test <- joint_test(", arguments, ")"), "print(overall_test)")
    if plan.terms:
        how, column = ', vcov. = covariance, test.statistic = "Wald"', "Chisq"
        if fit.family.least_squares:
            how, column = (
                ("", "F value") if plan.errors == "classical" else (", vcov. = covariance", "F")
            )
        elif plan.by_refitting:
            free = fit.family.free_dispersion
            how, column = (', test.statistic = "F"', "F value") if free else ("", "LR Chisq")
        yield f"type_two <- car::Anova(model{how})[labels(terms(model)), ]"
        chi_square = f'type_two[, "{column}"]' + " * type_two$Df" * column.startswith("F")
        yield f"term_tests <- joint_test({chi_square}, type_two$Df, error_df)"
        yield "print(cbind(term = rownames(type_two), term_tests))"


def _nested(pair: Nested) -> Iterator[str]:
    yield f"small <- models[[{literal(pair.smaller)}]]"
    yield f"large <- models[[{literal(pair.larger)}]]"
    if pair.basis == "wald":
        yield "added <- setdiff(names(large$estimate), names(small$estimate))"
        yield f"stopifnot(length(added) == {pair.df})"
        yield "chi_square <- wald(large$estimate, large$covariance, added)"
    else:
        key, scaled = "deviance", "-gain / large$dispersion"
        if pair.basis == "likelihood":
            key, scaled = "log_likelihood", "2 * gain"
        yield f'gain <- large$fit_summary[["{key}"]] - small$fit_summary[["{key}"]]'
        yield f"chi_square <- {scaled}"
    names = f"model = {literal(pair.larger)}, against = {literal(pair.smaller)}"
    error_df = "Inf" if pair.basis == "likelihood" else "large$error_df"
    yield f"test <- joint_test(chi_square, {pair.df}, {error_df})"
    if pair.on_boundary:
        yield "# The smaller model lies on the boundary of the larger."
        yield "fewer <- pchisq(chi_square, test$df - 1, lower.tail = FALSE)"
        yield "test$p_value <- if (chi_square < 1e-6) 1 else (test$p_value + fewer) / 2"
    yield f"nested_tests <- rbind(nested_tests, cbind({names}, test))"
