"""What flatters a validation: a predictor that knows too much, or what was learnt from all rows."""

from collections.abc import Iterator

from core.data.steps import AddNumbers, behind
from core.explain.giveaways import giveaway_notices
from core.models.spec import ModelSpec
from core.report.blocks import Notice
from core.report.formatting import quoted
from core.study import Study


def leak_notices(spec: ModelSpec, study: Study) -> Iterator[Notice]:
    yield from giveaway_notices(study.fit(spec).design)
    steps = [item.step for item in behind(study.prepared.learnt, spec.columns)]
    used = {*spec.columns, *(name for step in steps for name in step.reads)}
    saved = [s.name for s in study.recipe.steps if isinstance(s, AddNumbers) and s.name in used]
    causes = [f"The numbers in {quoted(saved)} were saved from a model"] if saved else []
    causes += ["The terms were kept from a search"] * spec.preselected
    for cause in causes:
        message = f"{cause} of all rows, which no fold can repeat. These results may be too good."
        yield Notice("leakage", message)
