"""The sentences that say how a model of levels was fitted."""

from core.explain.filling import filling_caveat
from core.explain.method import method, weighted_by
from core.models.levels.fit import LevelFit
from core.models.outcome_levels import order_in_words

_CUMULATIVE = {"logit": "proportional odds", "cloglog": "proportional hazards"}


@method.register
def _method(fit: LevelFit) -> str:
    name, link = fit.design.outcome_name, fit.link.name
    weights = weighted_by(fit)
    if fit.family.ordered:
        known_as = f" ({_CUMULATIVE[link]})" if link in _CUMULATIVE else ""
        how = (
            f"Ordinal model with the cumulative {link} link{known_as}{weights}. The order of "
            f"“{name}” is {order_in_words(fit.levels)}, and a positive estimate points to the "
            "higher levels."
        )
    else:
        how = (
            f"Multinomial logistic model{weights}. Each level of “{name}” is compared with the "
            f"baseline, “{fit.levels[0]}”."
        )
    errors = f"Standard errors are from the observed information. {filling_caveat(fit.design)}"
    return f"{how} {errors}".strip()
