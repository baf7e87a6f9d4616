"""A zero-inflated or hurdle model in R."""

from core.export.scripts.draft import Draft, enclosed
from core.export.scripts.r.formula import Formula
from core.export.scripts.r.passages import weighting, write_results
from core.models.inference.particulars import equations

_FUNCTIONS = {"inflated": "zeroinfl", "hurdle": "hurdle"}


def write(formula: Formula, level: float, draft: Draft) -> None:
    fit = formula.fit
    assert fit.spec.zeros
    blueprint = [*equations(fit).values()][-1].design.blueprint
    offset = formula.offset(list(map(formula.translate, blueprint.offsets)))
    second = " + ".join([*formula.terms(blueprint), *offset]) or "1"
    arguments = [f"{formula.whole()} | {second}", "data = d", *weighting(fit, formula.columns)]
    arguments += [f'dist = "{fit.family.name}"', "reltol = 1e-15"]
    formula.write(draft)
    draft.add(
        "# pscl's standard errors come from numerical derivatives, and are good to a few digits.",
        enclosed(f"model <- pscl::{_FUNCTIONS[fit.spec.zeros.kind]}(", arguments, ")"),
        "estimate <- coef(model)\ncovariance <- vcov(model)",
    )
    write_results(
        fit, draft, level, "Inf", ["theta = unname(model$theta)"] * fit.family.extra_parameters
    )
