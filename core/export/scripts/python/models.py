"""Models in Python, and the tests between them."""

import math
from collections.abc import Iterator
from importlib import import_module

from core.data.dataset import Dataset
from core.explain.method import ratio_name
from core.export.scripts.draft import Draft, NoEquivalent, comment, enclosed, literal
from core.export.scripts.plan import Nested, Plan, nested_pairs, plans
from core.export.scripts.python import passages
from core.export.scripts.python.design import basis_functions, column, write_design
from core.export.scripts.subject import Subject
from core.formula.terms import term_name
from core.models.inference.covariance import covariance, lags_of
from core.models.inference.hypotheses import type_two_columns
from core.options import Comparison

_LINKS = {"cloglog": "CLogLog", "inverse": "InversePower"}
_METHODS = ("classical", "HC0", "HC1", "HC2", "HC3", "cluster", "hac", "bootstrap")


def write_models(subject: Subject, draft: Draft) -> None:
    fits = [member.fit for member in subject.members]
    if any(fit.spec.firth for fit in fits):
        raise NoEquivalent("statsmodels does not have Firth's method. The R script does.")
    made = plans(subject, draft, lambda family: family.in_scripts.statsmodels, _METHODS)
    compared = isinstance(subject.analysis, Comparison)
    for function in basis_functions(fits):
        draft.add(function)
    if compared or any(plan.overall for plan in made.values()):
        draft.add(passages.JOINT_TEST)
    draft.add("models = {}" * compared)
    for plan in made.values():
        if compared:
            draft.add(comment(f"---- {plan.name}"), f'print("\\n" + {literal(plan.name)})')
        if plan.kind:
            writer = import_module(f"{__package__}.{plan.kind}")
            writer.write(plan.fit, subject.filled, plan.level, draft)
        else:
            _write_model(plan, subject.filled, draft)
        if compared:
            kept = ["coefficients", "fit_summary", "estimate"]
            kept += ["covariance", "dispersion", "error_df"] * bool(plan.errors)
            start = f"models[{literal(plan.name)}] = dict("
            draft.add(enclosed(start, (f"{name}={name}" for name in kept), ")"))
    if pairs := list(nested_pairs(subject, made, draft)):
        draft.add("# ---- The tests between the models", "nested_tests = {}")
        for pair in pairs:
            draft.add(*_nested(pair))
        draft.add("nested_tests = pd.DataFrame(nested_tests).T", "print(nested_tests.to_string())")


def _write_model(plan: Plan, data: Dataset, draft: Draft) -> None:
    write_design(plan.fit, data, draft)
    for paragraph in _fitting(plan):
        draft.add(paragraph)
    draft.add(*_covariance(plan))
    draft.add(*_coefficients(plan), "print(coefficients.to_string())")
    draft.add(*_summary(plan), "print(fit_summary.to_string())")
    if plan.overall:
        draft.add(passages.LOSS_BY_REFITTING if plan.by_refitting else passages.LOSS_BY_WALD)
    draft.add(*_tests(plan))


def _fitting(plan: Plan) -> Iterator[str]:
    fit = plan.fit
    if fit.family.least_squares:
        yield passages.LINEAR.format(intercept=fit.spec.main.intercept)
        return
    link = f"sm.families.links.{_LINKS.get(fit.link.name, fit.link.name.title())}()"
    if plan.family is not fit.family:
        yield "# There is no overdispersion, so the fit is Poisson's."
    yield passages.GENERALISED
    if plan.has_theta:
        yield passages.NEGATIVE_BINOMIAL.format(link=link, near=f"{fit.distribution.theta:.2g}")
    else:
        name = plan.family.in_scripts.statsmodels
        yield passages.FIXED_FAMILY.format(family=f"sm.families.{name}({link})")
    yield passages.GENERALISED_FIT


def _covariance(plan: Plan) -> Iterator[str]:
    fit, errors, linear = plan.fit, plan.fit.spec.errors, plan.fit.family.least_squares
    if not plan.errors:
        return
    yield comment(f"Standard errors are {covariance(fit).description}.")
    yield f"error_df = {'np.inf' if math.isinf(plan.df) else int(plan.df)}"
    pearson = "model.scale" if linear else "np.sum(model.resid_pearson**2) / (n - k)"
    yield f"dispersion = {pearson if fit.family.free_dispersion else 1}"
    if plan.errors == "classical":
        yield "covariance = dispersion * model.normalized_cov_params"
    elif plan.errors == "bootstrap":
        yield passages.BOOTSTRAP.format(seed=errors.seed, resamples=errors.resamples)
    else:
        yield passages.LINEAR_SCORES if linear else passages.GENERALISED_SCORES
        yield from _meat(plan)
        yield "covariance = pd.DataFrame(bread @ meat @ bread, X.columns, X.columns)"


def _meat(plan: Plan) -> Iterator[str]:
    spec = plan.fit.spec
    if plan.errors == "cluster":
        yield f"clusters = pd.factorize({column(spec.errors.cluster or '')})[0]"
        yield "totals = pd.DataFrame(scores).groupby(clusters).sum().to_numpy()"
        small_sample = " * (n - 1) / (n - k)" * plan.fit.family.least_squares
        yield f"meat = totals.T @ totals * len(totals) / (len(totals) - 1){small_sample}"
    elif plan.errors == "hac":
        if spec.time:
            yield f'scores = scores[{column(spec.time)}.sort_values(kind="stable").index]'
        lags = lags_of(plan.fit)
        yield f"meat = sm.stats.sandwich_covariance.S_hac_simple(scores, {lags}) * n / (n - k)"
    else:
        if plan.errors in ("HC2", "HC3"):
            yield "leverage = working * np.sum(X.to_numpy() @ bread * X.to_numpy(), axis=1)"
            yield f"scores /= (1 - leverage[:, None]){' ** 0.5' * (plan.errors == 'HC2')}"
        yield "meat = scores.T @ scores" + " * n / (n - k)" * (plan.errors == "HC1")


def _coefficients(plan: Plan) -> Iterator[str]:
    yield 'coefficients = pd.DataFrame({"estimate": estimate})'
    if plan.errors:
        yield 'coefficients["std_error"] = np.sqrt(np.diag(covariance))'
    if plan.limits:
        yield from (f"level = {plan.level!r}", passages.WALD_TESTS)
        yield passages.PROFILE_LIMITS if plan.limits == "profile" else passages.WALD_LIMITS
        yield passages.RATIOS * bool(ratio_name(plan.fit))


def _summary(plan: Plan) -> Iterator[str]:
    fit, linear = plan.fit, plan.fit.family.least_squares
    items = {
        "n": "n",
        "df_residual": "n - k",
        "deviance": "model.ssr" if linear else "model.deviance",
    }
    if fit.is_perfect:
        pass
    elif linear:
        items |= {"r_squared": "model.rsquared", "adj_r_squared": "model.rsquared_adj"}
        items["sigma"] = "np.sqrt(model.scale)"
    else:
        yield f"null_deviance = deviance_with(X.iloc[:, :{int(fit.spec.main.intercept)}], offset)"
        items["null_deviance"] = "null_deviance"
        items["pseudo_r_squared"] = "1 - model.deviance / null_deviance"
    if plan.has_theta:
        items["theta"] = "1 / model.family.alpha"
    if (lines := plan.family.in_scripts.log_likelihood) and not fit.is_perfect:
        trials = column(fit.spec.trials) if fit.spec.trials else "1"
        yield lines.format(trials=trials)
        count = fit.rank + fit.family.extra_parameters
        items["log_likelihood"] = "log_likelihood"
        items["aic"] = f"2 * {count} - 2 * log_likelihood"
        items["bic"] = f"np.log(n) * {count} - 2 * log_likelihood"
    yield enclosed("fit_summary = pd.Series(dict(", (f"{k}={v}" for k, v in items.items()), "))")


def _tests(plan: Plan) -> Iterator[str]:
    fit = plan.fit
    if plan.overall:
        yield f"slopes = list(X.columns[{int(fit.spec.main.intercept)}:])"
        yield "overall_test = joint_test(loss(slopes), len(slopes), error_df)"
        yield "print(overall_test.to_string())"
    if plan.terms:
        yield "# Type II: each term's columns of X, and those of the terms that contain it."
        yield "terms = {"
        for term, (whole, rest) in zip(fit.spec.main.terms, type_two_columns(fit), strict=True):
            own, above = sorted({*whole.tolist()} - {*rest.tolist()}), rest.tolist()
            yield f"    {literal(term_name(term))}: (range({own[0]}, {own[-1] + 1}), {above}),"
        yield from ("}", passages.TERM_TESTS)


def _nested(pair: Nested) -> Iterator[str]:
    yield f"small, large = models[{literal(pair.smaller)}], models[{literal(pair.larger)}]"
    yield passages.NESTED[pair.basis]
    key = literal(f"{pair.larger} against {pair.smaller}")
    error_df = "np.inf" if pair.basis == "likelihood" else 'large["error_df"]'
    yield f"test = nested_tests[{key}] = joint_test(chi_square, {pair.df}, {error_df})"
    yield passages.ON_BOUNDARY * pair.on_boundary
