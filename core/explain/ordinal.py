"""The verdict on whether one slope serves for all of an ordinal model's thresholds."""

from msgspec.structs import replace

from core.formula.terms import term_label
from core.models.assumptions.probe import ALARM_P, best_of_many
from core.models.levels.fit import LevelFit
from core.models.levels.proportional import MOST_SLOPES, overall_check, splits, term_checks
from core.report.blocks import Format, Notice
from core.report.controls import Button
from core.report.formatting import fixed, number, p_value, quoted

_DOUBT_P = 0.05
_LARGE_GAP = 0.01  # in a probability
_CODE = "proportional_odds"


def assumption_name(fit: LevelFit) -> str:
    return "Proportional odds" if fit.link.gives_ratios else "Equal slopes"


def proportional_verdict(fit: LevelFit) -> Notice | None:
    if not fit.spec.main.terms:
        return None
    name, found = assumption_name(fit), splits(fit)
    if found is None or not (whole := overall_check(fit, found)).df:
        message = (
            "The check needs a model of its own at each threshold, with finite slopes and at most "
            f"{MOST_SLOPES:,} in all. These data do not allow that."
        )
        return Notice(_CODE, message, "info", title=f"{name}: not checked")
    checks = dict(zip(map(term_label, fit.spec.main.terms), term_checks(fit, found), strict=True))
    tested = {term: best_of_many(x.p_value, len(checks)) for term, x in checks.items() if x.df}
    least = min(whole.p_value, *tested.values())
    statistic = fixed(whole.statistic, Format.STATISTIC)
    evidence = f"Brant's test gives χ²({whole.df}) = {statistic}, {p_value(whole.p_value)}"
    if least >= _DOUBT_P:
        message = f"No slope clearly differs from one threshold to the next. {evidence}."
        return Notice(_CODE, message, "good", title=name)
    if culprits := sorted((x for x in tested if tested[x] < _DOUBT_P), key=tested.__getitem__):
        evidence += f", and points to {quoted(culprits)}"
    evidence += (
        ". With slopes of its own, a threshold's probabilities typically move by up to "
        f"{number(100 * found.gap, 2)} percentage points."
    )
    if found.gap < _LARGE_GAP:
        return Notice(
            _CODE, f"{evidence} That is too little to matter.", "info", title=f"{name}, nearly"
        )
    unordered = replace(fit.asked, family="multinomial", link=None, order=fit.levels[:1])
    remedies = [Button("Use a multinomial model", unordered)] * (fit.design.offset is None)
    if least >= ALARM_P:
        return Notice(_CODE, evidence, "info", remedies, f"{name} are in doubt")
    message = f"{evidence} A single estimate is then an average over thresholds that differ."
    return Notice(_CODE, message, "warning", remedies, f"{name} do not hold")
