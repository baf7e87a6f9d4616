"""What the write-ups of all analyses share."""

from collections.abc import Iterable, Iterator

from core.data.steps import ExcludeRows, Filter
from core.report.blocks import Text
from core.report.formatting import counted, listed, paragraph
from core.study import Study
from core.version import VERSION

_MOST_STEPS = 12


def passages(study: Study, results: Iterable[str], methods: Iterable[str]) -> Iterator[Text]:
    """The results, and the methods between where the data came from and the program's version."""
    if text := paragraph(*results):
        yield Text("Results", "heading")
        yield Text(text, "passage")
    yield Text("Methods", "heading")
    software = f"The analysis was run in Fitbench {VERSION}."
    yield Text(paragraph(*_data(study), *methods, software), "passage")


def _data(study: Study) -> Iterator[str]:
    yield f"The data were “{study.recipe.source.name}” ({counted(study.data.row_count, 'row')})."
    if steps := preparation(study):
        named = listed((f"“{step}”" for step in steps), _MOST_STEPS)
        yield f"They were prepared in {counted(len(steps), 'step')}: {named}."


def preparation(study: Study) -> list[str]:
    """The steps that ran, but for those which only leave rows out."""
    return [
        step.description
        for position, step in enumerate(study.recipe.steps)
        if position not in study.prepared.skipped and not isinstance(step, ExcludeRows | Filter)
    ]
