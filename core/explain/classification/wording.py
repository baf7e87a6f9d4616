"""What a threshold and an AUC mean, in plain words."""

import math

from core.explain.classification.decision import Decision, capacity_of
from core.explain.classification.risks import Risks
from core.report.blocks import Format
from core.report.formatting import fixed, number, paragraph, percent
from core.stats.classification.curves import auc


def threshold_reading(decision: Decision) -> str:
    risks, counts = decision.risks, decision.counts
    if counts.flagged:
        result = (
            f"A threshold of {number(decision.threshold)} flags {_count(counts.flagged)} of "
            f"{_count(counts.count)} cases. It catches {_share(counts.sensitivity)} of those with "
            f"{risks.event}, and {_share(counts.precision)} of its flags are right."
        )
    else:
        highest = number(float(risks.ranked.probabilities[0]))
        result = f"No case is flagged: the highest predicted probability is {highest}."
    guessing = ""
    if counts.accuracy <= counts.guessing_accuracy:
        guessing = f"By accuracy alone, that is no better than always guessing {risks.commoner}."
    return paragraph(result, _about_the_rule(decision), guessing)


def auc_reading(risks: Risks) -> str:
    return (
        f"In {_share(auc(risks.ranked).estimate)} of pairs, the case with {risks.event} gets a "
        f"higher probability than the case with {risks.other}. Chance would give 50%."
    )


def _about_the_rule(decision: Decision) -> str:
    options, ranked, flagged = decision.options, decision.risks.ranked, decision.counts.flagged
    if options.rule == "costs":
        ratio = number(options.miss_cost / options.false_alarm_cost)
        return (
            f"If a miss costs {ratio} times as much as a false alarm, flagging pays from a "
            f"probability of {number(decision.threshold)}, provided that the model is calibrated."
        )
    if options.rule == "sensitivity":
        return f"It is the highest threshold that catches {percent(options.sensitivity)} or more."
    if options.rule == "threshold":
        return ""
    if arriving := decision.arriving:
        flags, period = number(arriving * flagged / ranked.count, 3), options.period
        return (
            f"By “{options.dates}”, about {number(arriving, 3)} cases arrive a {period}, so that "
            f"is about {flags} flags a {period}."
        )
    room = math.floor(min(capacity_of(ranked, options, None), ranked.count))
    if room - flagged < 1:
        return ""
    return f"There is room for {_count(room)}, but the next cases tie, and would not all fit."


def _count(cases: float) -> str:
    """Weights can make it a fraction."""
    return fixed(round(cases), Format.COUNT) if math.isclose(cases, round(cases)) else number(cases)


def _share(share: float) -> str:
    return fixed(share, Format.PERCENT)
