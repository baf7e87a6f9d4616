"""Verdicts on the shape of the model and of its errors."""

from core.analyses.diagnostics.verdicts.remedies import short, transformation, with_errors
from core.formula.forms import Form
from core.formula.syntax import Expr, spoken
from core.models import editing
from core.models.assumptions.curvature import Bend, bends
from core.models.assumptions.scores import has_quantile_residuals, is_yes_or_no
from core.models.assumptions.shape import shape
from core.models.assumptions.spread import Spread, spreads
from core.models.fit import Fit
from core.models.residuals import leverage
from core.models.spec import ErrorMethod, Errors
from core.models.suiting import offered
from core.report.blocks import Format, Notice
from core.report.controls import Button
from core.report.formatting import capitalised, fixed, number, p_value, quoted

_MOST_SPLINES = 3
_NEARLY = 0.8
_MANY_ROWS = 200  # from which the coefficients are close to normal whatever the errors are
_MOST_BOOTSTRAP_ROWS = 5_000


def linearity(fit: Fit) -> Notice | None:
    if not (tried := bends(fit)):
        return None
    alarming = [bend for bend in tried if bend.alarming]
    named = [(bend, bend.variable) for bend in alarming if bend.variable is not None]
    first = named[0][0] if named else (alarming or tried)[0]
    evidence = (
        f"curve in {_place(first.variable)} would explain {fixed(first.share, Format.PERCENT)} "
        f"of the residual variation ({p_value(first.p_value)})."
    )
    if not alarming:
        message = f"No curve is both large and clear. The largest: a {evidence}"
        return Notice("linearity", message, "good", title="Linearity")
    advice, remedies = transformation(fit)
    curves = [_curves(fit, bend, variable) for bend, variable in named[:_MOST_SPLINES]]
    splines = [*(choices[0] for choices in curves), *(curves[0][1:] if curves else ())]
    if len(named) > 1:
        evidence += (
            f" So would one in {quoted(_name(x) for _, x in named[1:])}, to a lesser degree."
        )
    if not named:
        other = "scale for the outcome" if fit.family.least_squares else "link"
        evidence += f" No one predictor accounts for it: try an interaction, or another {other}."
    remedies = [*splines, *remedies] if first is alarming[0] else [*remedies, *splines]
    return Notice("linearity", f"A {evidence}{advice}", "warning", remedies, "A curve is missed")


def _curves(fit: Fit, bend: Bend, variable: Expr) -> list[Button]:
    """A smooth curve where the model can have one, and a spline of fixed flexibility."""
    spec, name = fit.asked, short(_name(variable))
    spline = Button(f"Add a spline: {name}", editing.spline(spec, variable, bend.df))
    if editing.interacts(spec, variable) or (smooth := editing.smooth(spec, variable)) == spec:
        return [spline]
    return [*offered(f"Add a smooth curve: {name}", spec, smooth), spline]


def variance(fit: Fit) -> Notice | None:
    if is_yes_or_no(fit) or not (tried := spreads(fit)):
        return None
    title = "Constant variance" if fit.family.least_squares else "Variance as modelled"
    if not (alarming := [spread for spread in tried if spread.alarming]):
        worst = min(tried, key=lambda spread: spread.p_value)
        message = f"No difference is both large and clear. The clearest: {_compared(worst, fit)}"
        return Notice("variance", message, "good", title=title)
    worst = max(alarming, key=lambda spread: spread.variation)
    if alarming[0].variable is None and alarming[0].variation > _NEARLY * worst.variation:
        worst = alarming[0]  # which is what the first plot shows
    evidence = _compared(worst, fit)
    evidence = capitalised(evidence)
    # A power of the outcome can only even out a spread that follows the fitted values.
    follows = tried[0].variable is not None or tried[0].widest != "middling"
    advice, remedies = transformation(fit) if follows else ("", [])
    if fit.spec.errors.method != "classical":
        left = " Prediction intervals still assume an even spread." * fit.family.least_squares
        message = f"{evidence} The standard errors in use allow for this.{left}{advice}"
        return Notice("variance", message, "info", remedies, "Uneven spread is allowed for")
    method: ErrorMethod = "HC1" if (leverage(fit) == 1).any() else "HC3"
    remedies += with_errors(fit, f"Use robust errors ({method})", Errors(method))
    funnel = worst.variable is None and worst.widest == "high"
    return Notice(
        "variance",
        f"{evidence} Standard errors, p-values and intervals may be wrong.{advice}",
        "warning",
        remedies,
        "A funnel: the spread grows with the fit" if funnel else "The spread is uneven",
    )


def normality(fit: Fit) -> Notice | None:
    linear = fit.family.least_squares
    if (
        is_yes_or_no(fit)
        or not (linear or has_quantile_residuals(fit))
        or not (found := shape(fit))
    ):
        return None
    evidence = (
        f"The {'quantile ' * (not linear)}residuals have skewness "
        f"{fixed(found.skewness, Format.STATISTIC)} and excess kurtosis "
        f"{fixed(found.kurtosis, Format.STATISTIC)}; a normal curve has 0 and 0 "
        f"({p_value(found.p_value)})."
    )
    if not found.alarming:
        return Notice(
            "normality", evidence, "good", title="Normality" if linear else "Distribution"
        )
    if not linear:
        message = f"{evidence} Another family may suit “{fit.design.outcome_name}” better."
        title = "The distribution fits poorly"
        if fit.spec.errors.method != "classical":
            message += " The standard errors in use allow for this, but AIC does not."
            return Notice("normality", message, "info", title=title)
        robust = with_errors(fit, "Use robust errors (HC1)", Errors("HC1"))
        return Notice("normality", message, "warning", robust, title)
    advice, remedies = transformation(fit) if found.is_skewed else ("", [])
    tails = "have heavy tails" if found.kurtosis > 0 else "have short tails"
    title = f"The residuals {'are skewed' if found.is_skewed else tails}"
    if fit.spec.errors.method == "bootstrap":
        message = f"{evidence} The bootstrap allows for this, but prediction intervals do not."
        return Notice("normality", message + advice, "info", remedies, title)
    harm = "With this many rows, that matters mainly for prediction intervals."
    if fit.n < _MANY_ROWS:
        harm = "With few rows, p-values and intervals may be off, as are prediction intervals."
    if fit.spec.errors.method == "classical" and fit.n <= _MOST_BOOTSTRAP_ROWS:
        remedies += with_errors(fit, "Use bootstrap errors", Errors("bootstrap"))
    return Notice("normality", f"{evidence} {harm}{advice}", "warning", remedies, title)


def _name(variable: Expr) -> str:
    return spoken(Form.of(variable)._replace(shape=None).variable)


def _place(variable: Expr | None) -> str:
    return "the fitted values" if variable is None else f"“{_name(variable)}”"


def _compared(spread: Spread, fit: Fit) -> str:
    place = "the fitted value" if spread.variable is None else _place(spread.variable)
    times = f"{number(spread.ratio, 2)} times" if spread.ratio < 1000 else "over 1,000 times"
    scaled = "" if fit.family.least_squares else "scaled "
    return (
        f"{scaled}residuals spread {times} as widely where {place} is {spread.widest} as where it "
        f"is {spread.narrowest} ({p_value(spread.p_value)})."
    )
