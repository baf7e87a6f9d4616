"""What flatters a validation: a predictor that knows too much, or what was learnt from all rows."""

from collections.abc import Iterator

from msgspec.structs import replace

from core.data.steps import AddNumbers, behind
from core.explain.giveaways import giveaway_notices
from core.models.spec import ModelSpec
from core.options import Model
from core.report.blocks import Notice
from core.report.controls import Button
from core.report.formatting import quoted
from core.study import Study


def is_withheld(model: Model, study: Study) -> bool:
    return not model.validation.despite_leaks and bool(_causes(model.spec, study))


def leak_notices(model: Model, study: Study) -> Iterator[Notice]:
    yield from giveaway_notices(study.fit(model.spec).design)
    if not (causes := _causes(model.spec, study)):
        return
    found = " ".join(f"{cause} of all rows, which no fold can repeat." for cause in causes)
    if shown := model.validation.despite_leaks:
        label, consequence = "Hide the figures", "These results may be too good."
    else:
        label = "Show the figures all the same"
        consequence = (
            "The model’s cross-validated figures could be far too good, and are left out. "
            "Validate it as it was before, or use a test set that was put aside beforehand."
        )
    options = replace(model.validation, wanted=True, despite_leaks=not shown)
    switch = Button(label, replace(model, validation=options))
    yield Notice("leakage", f"{found} {consequence}", remedies=[switch])


def _causes(spec: ModelSpec, study: Study) -> list[str]:
    steps = [item.step for item in behind(study.prepared.learnt, spec.columns)]
    used = {*spec.columns, *(name for step in steps for name in step.reads)}
    saved = [s.name for s in study.recipe.steps if isinstance(s, AddNumbers) and s.name in used]
    causes = [f"The numbers in {quoted(saved)} were saved from a model"] if saved else []
    return causes + ["The terms were kept from a search"] * spec.preselected
