"""A frozen model's card, as it stood when the model was frozen."""

from collections.abc import Iterator

from core.analyses.scoring.subject import status
from core.explain.card import shown
from core.files import PROJECT_SUFFIX
from core.options import Scoring
from core.project.record import spoken_time
from core.project.sharing import without_rows
from core.project.storage import save_project
from core.report.blocks import Block, Text
from core.report.controls import Button, Controls, SaveAs
from core.study import Study

__all__ = ["PARTS", "status"]


def _card(scoring: Scoring, study: Study) -> Iterator[Block]:
    frozen = study.record.version(scoring.version)
    name = f"{frozen.name} (no rows)"
    sharing = SaveAs(name, PROJECT_SUFFIX, lambda path: save_project(without_rows(frozen), path))
    yield Controls([Button("Export as a project without rows…", sharing)], "sharing")
    if any(each.by for each in frozen.equation.groups):
        yield Text(
            "That copy leaves out the groups’ names and effects, so all are new to it.", "caption"
        )
    yield Text(f"“{frozen.name}”, as it was frozen on {spoken_time(frozen.when)}.", "caption")
    yield from shown(frozen.card)


PARTS = (_card,)
