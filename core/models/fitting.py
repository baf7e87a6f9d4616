"""A spec and a table in; a fit out, or the reason that there is none."""

from msgspec import structs

from core.data.dataset import Dataset
from core.errors import UserError
from core.models.design.blueprint import Factor
from core.models.design.building import Design, build_design, naming_bad_values, refuse_tiny_values
from core.models.families import FAMILIES, Family
from core.models.fit import Fit
from core.models.kinds import kind_of
from core.models.memory import require_memory
from core.models.residuals import linear_predictor
from core.models.selection.choosing import require_selectable, selected
from core.models.spec import ModelSpec
from core.models.suiting import require_suited
from core.progress import stage
from core.report.controls import Button
from core.report.formatting import counted, listed, quoted
from core.stats.convergence import NotConverged
from core.stats.links import LINKS, LOG


def fit_model(data: Dataset, spec: ModelSpec) -> Fit:
    family = _family(spec)
    require_suited(spec)
    if spec.selection:
        require_selectable(spec, family)
    design = build_design(data, spec, family.read_outcome)
    crossed = any(sum(isinstance(v, Factor) for v in term) > 1 for term in design.blueprint.terms)
    if not (crossed or spec.penalty or spec.selection):
        _require_rows(design, family, design.matrix.width)  # else some columns may be empty
    require_memory(design, family)
    try:
        with naming_bad_values(design):
            link = family.link(spec.link)
            if kind := kind_of(spec):
                return kind.estimate(design, family, link)
            if spec.selection:
                with stage(0.0, 0.9):
                    design = selected(design, spec.selection, family, link)
            fit = family.estimate(design, family, link)
    except NotConverged:
        raise _no_convergence(design, family) from None
    refuse_tiny_values(design, fit.whole, fit.deviance)
    _require_rows(design, family, fit.rank)
    require_possible_outcomes(fit)
    if fit.spec.main.terms and fit.rank == spec.main.intercept:
        raise UserError(
            f"{quoted(spec.main.predictors)} cannot explain anything: every row in use has the "
            "same value. Choose another predictor."
        )
    return fit


def _family(spec: ModelSpec) -> Family:
    if (family := FAMILIES.get(spec.family)) is None:
        raise UserError(f"There is no family “{spec.family}”. There are {listed(FAMILIES, 20)}.")
    if spec.link not in (None, *family.links):
        raise UserError(
            f"The {family.name} family has no {spec.link} link, only {listed(family.links)}."
        )
    for option, given, taken in (
        ("event", spec.event, family.takes_event),
        ("trials", spec.trials, family.takes_trials),
        ("exposure", spec.exposure, family.takes_exposure),
        ("Firth correction", spec.firth, family.takes_firth),
    ):
        if given and not taken:
            raise UserError(f"The {family.name} family takes no {option}.")
    if spec.firth and not family.link(spec.link).asymptotic:
        raise UserError(
            f"Firth's method does not go with the {spec.link} link.",
            remedies=(_usual_link(spec, family),),
        )
    if spec.exposure and family.link(spec.link) is not LOG:
        raise UserError(
            f"The exposure “{spec.exposure}” needs the log link: no other turns it into a rate.",
            remedies=(_usual_link(spec, family),),
        )
    return family


def _usual_link(spec: ModelSpec, family: Family) -> Button:
    return Button(f"Use the {family.links[0]} link", structs.replace(spec, link=None))


def _no_convergence(design: Design, family: Family) -> UserError:
    spec = design.asked
    message = f"The fit of “{design.outcome_name}” did not converge, so there is no result."
    if spec.link is None or LINKS[spec.link].asymptotic:
        return UserError(f"{message} Try fewer terms, and look for extreme values.")
    return UserError(
        f"{message} With the {spec.link} link, it cannot keep every fitted mean above zero.",
        remedies=(_usual_link(spec, family),),
    )


def require_possible_outcomes(fit: Fit) -> None:
    """Rows beyond the link's reach no longer pull, so the estimates would be wrong."""
    if fit.link.reach is None:
        return
    (low, high), eta, y = fit.link.reach, linear_predictor(fit), fit.design.y
    fit.design.sample.refuse(
        ((eta < low) & (y > 0)) | ((eta > high) & (y < 1)),
        f"With the {fit.link.name} link, “{fit.design.outcome_name}” in <rows> is too unlikely to "
        "compute with, so there is no result. Check for a slip there, or change the link.",
        _usual_link(fit.asked, fit.family),
    )


def _require_rows(design: Design, family: Family, coefficients: int) -> None:
    sample = design.sample
    if len(sample) < (needed := coefficients + family.free_dispersion):
        gaps = f" Values are missing in {quoted(sample.missing)}." if sample.missing else ""
        raise UserError(
            f"The model has {counted(coefficients, 'coefficient')} and only "
            f"{counted(len(sample), 'row')} to use; it needs at least {needed:,}.{gaps} "
            f"Take out some of {quoted(design.asked.main.predictors)}, or add rows."
            if design.spec.main.terms
            else f"“{design.outcome_name}” has only one row to use, and a model needs more."
        )
