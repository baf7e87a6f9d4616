"""How a regression with AR(1) errors says what it is."""

from core.explain.method import errors_used, method
from core.models.autoregressive.fit import SerialFit


def step_in_words(fit: SerialFit, steps: float = 1) -> str:
    words = fit.timeline.pace.times(steps)
    return words if fit.spec.time else words.replace("unit", "row")


@method.register
def _method(fit: SerialFit) -> str:
    spec = fit.spec
    order = f"“{spec.time}”" if spec.time else "the file"
    within = f", within each “{spec.series}”" if spec.series else ""
    return (
        f"Linear regression with AR(1) errors in the order of {order}{within}, by exact maximum "
        f"likelihood. One step is {step_in_words(fit)}. {errors_used(fit)}"
    )
