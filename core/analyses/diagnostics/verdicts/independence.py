"""The verdict on whether each row is news of its own."""

from msgspec.structs import replace

from core.analyses.diagnostics.verdicts.remedies import short, with_errors
from core.data.dataset import Dataset
from core.formula.syntax import Expr, Name, call
from core.models.assumptions.dependence import Likeness, likenesses
from core.models.editing import add_terms, smooths_as_splines
from core.models.fit import Fit
from core.models.group_editing import add_groups
from core.models.spec import Errors
from core.models.suiting import offered
from core.report.blocks import Format, Notice
from core.report.controls import Button
from core.report.formatting import fixed, p_value

_UNSEEN = "Only how the data were gathered can show that the rows are independent."
_MOST_NAMED = 3


def independence(fit: Fit, data: Dataset) -> Notice:
    tried = likenesses(fit, data)
    alarming = [likeness for likeness in tried if likeness.alarming]
    if not alarming:
        message = " ".join([*map(_evidence, tried[:1]), _UNSEEN])
        return Notice("independence", message, "good", title="Independence")
    # A file sorted by its clusters also makes neighbours alike, so clusters come first.
    alarming.sort(key=lambda likeness: (not likeness.clusters, -likeness.correlation))
    first = alarming[0]
    if allowed := [likeness for likeness in alarming if _is_allowed_for(likeness, fit)]:
        others = [likeness for likeness in alarming if likeness not in allowed]
        message = f"{_evidence(allowed[0])} The standard errors in use allow for this."
        message += "".join(f" Also: {_evidence(likeness)}" for likeness in others[:1])
        remedies = _remedies(others[:1], fit, data)
        return Notice("independence", message, "info", remedies, "Dependence is allowed for")
    doubt = (
        f"If “{first.column}” names units that were measured repeatedly or sampled together"
        if first.clusters
        else "If this order is one of time or place"
    )
    otherwise = " If not, it may be a predictor that the model lacks." * bool(first.column)
    return Notice(
        "independence",
        f"{_evidence(first)} {doubt}, the standard errors are probably too small.{otherwise}",
        "warning",
        _remedies(alarming[:_MOST_NAMED], fit, data),
        "Rows come in clusters" if first.clusters else "Neighbouring rows are alike",
    )


def _evidence(likeness: Likeness) -> str:
    rows = f"neighbours in the order of {f'“{likeness.column}”' if likeness.column else 'the file'}"
    if likeness.clusters:
        rows = f"rows with the same “{likeness.column}” ({likeness.clusters:,} groups)"
    size = fixed(likeness.correlation, Format.STATISTIC)
    return f"The residuals of {rows} correlate at {size} ({p_value(likeness.p_value)})."


def _is_allowed_for(likeness: Likeness, fit: Fit) -> bool:
    errors = fit.spec.errors
    if likeness.clusters:
        return errors.method == "cluster" and errors.cluster == likeness.column
    return errors.method == "hac" and fit.spec.time == likeness.column


def _remedies(alarming: list[Likeness], fit: Fit, data: Dataset) -> list[Button]:
    """A model of the first likeness, and standard errors that allow for each.

    A kind of model that takes neither can still have the column as a predictor.
    """
    models = (button for likeness in alarming[:1] for button in _models(likeness, fit))
    errors = (button for likeness in alarming for button in _errors(likeness, fit))
    return [*models, *errors] or [
        Button(f"Add {short(name)}", add_terms(fit.asked, (_as_term(name, likeness, data),)))
        for likeness in alarming
        if (name := likeness.column) and name not in fit.spec.predictors
    ]


def _as_term(name: str, likeness: Likeness, data: Dataset) -> Expr:
    numbered = likeness.clusters and not data[name].has_levels
    return call("factor", Name(name)) if numbered else Name(name)


def _models(likeness: Likeness, fit: Fit) -> list[Button]:
    spec, name = smooths_as_splines(fit.asked), likeness.column
    if name and likeness.clusters:
        label, model = f"Add a random intercept: {short(name)}", add_groups(spec, name)
    else:
        label = f"Use AR(1) errors by {short(name)}" if name else "Use AR(1) errors"
        model = replace(spec, ar1=True, time=name)
    return offered(label + ", with splines" * (spec != fit.asked), spec, model)


def _errors(likeness: Likeness, fit: Fit) -> list[Button]:
    name = likeness.column
    if name and likeness.clusters:
        return with_errors(fit, f"Cluster by {short(name)}", Errors("cluster", cluster=name))
    label = f"Newey-West by {short(name)}" if name else "Use Newey-West errors"
    return with_errors(fit, label, Errors("hac"), time=name)
