"""How a mixed model says what it is."""

from core.explain.method import errors_used, method, weighted_by
from core.models.mixed.fit import MixedFit, RandomEffects
from core.report.formatting import counted, listed


@method.register
def _method(fit: MixedFit) -> str:
    how = "REML" if fit.spec.reml else "maximum likelihood"
    varying = listed(map(_varying, fit.random), most=20)
    return (
        f"Linear mixed model fitted by {how}{weighted_by(fit)}, with {varying}. {errors_used(fit)}"
    )


def _varying(effects: RandomEffects) -> str:
    groups, slopes = effects.groups, effects.groups.effects[effects.groups.grouping.intercept :]
    parts = ["intercept"] * groups.grouping.intercept
    parts += [f"slope{'s' * (len(slopes) > 1)} of {listed(slopes)}"] * bool(slopes)
    apart = ", uncorrelated" * (not groups.grouping.correlated and len(groups.effects) > 1)
    count = counted(groups.count, "group")
    return f"a random {' and '.join(parts)} for “{groups.title}” ({count}{apart})"
