"""A model's threshold, found from its out-of-fold predictions."""

from core.explain.classification.decision import Decision, decide_for
from core.explain.validation.measures import risks_of
from core.models.validation import validation_of
from core.options import Model
from core.study import Study


def decision_of(model: Model, study: Study) -> Decision | None:
    """None unless the model is one of events."""
    scored = validation_of(model.spec, study).scored
    return decide_for(risks_of(scored), model, study.data) if scored.events else None
