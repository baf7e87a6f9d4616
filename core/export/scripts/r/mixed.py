"""A linear mixed model in R."""

from core.export.scripts.draft import Draft, NoEquivalent, enclosed
from core.export.scripts.r.formula import Formula
from core.export.scripts.r.passages import weighting, write_results
from core.formula.syntax import written
from core.models.mixed.fit import MixedFit
from core.models.mixed.groups import Groups

_CONTROL = 'control = lme4::lmerControl("bobyqa", optCtrl = list(rhoend = 1e-10))'
_RESULTS = """
estimate <- lme4::fixef(model)
covariance <- as.matrix(vcov(model))
components <- as.data.frame(lme4::VarCorr(model))
print(components)
"""


def write(formula: Formula, level: float, draft: Draft) -> None:
    fit = formula.fit
    assert isinstance(fit, MixedFit)
    random = [_random(formula, each.groups) for each in fit.random]
    arguments = [formula.whole(*random), "data = d", *weighting(fit, formula.columns)]
    arguments += [f"REML = {str(fit.spec.reml).upper()}", _CONTROL]
    formula.write(draft)
    draft.add(enclosed("model <- lmerTest::lmer(", arguments, ")"), _RESULTS)
    satterthwaite = 'coef(summary(model))[, "df"]  # Satterthwaite\'s'
    write_results(fit, draft, level, satterthwaite, ["sigma = sigma(model)"])


def _random(formula: Formula, groups: Groups) -> str:
    grouping = groups.grouping
    if groups.blueprint.factors and not grouping.correlated:
        raise NoEquivalent("lme4 cannot keep the effects of a category’s levels uncorrelated.")
    by = ":".join(
        formula.assigned(
            ("group", expr), f"by {written(expr, str)}", f"factor({formula.translate(learnt)})"
        )
        for expr, learnt in zip(grouping.by, groups.learnt, strict=True)
    )
    effects = " + ".join([*["1"] * grouping.intercept, *formula.terms(groups.blueprint)])
    return f"({effects} {'|' if grouping.correlated else '||'} {by})"
