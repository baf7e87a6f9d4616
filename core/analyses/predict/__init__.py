"""The Predict tab: predictions for typed cases or for the rows of a file, with their limits."""

from collections.abc import Iterator

from core.analyses.predict import cases, files
from core.analyses.predict.files import for_source
from core.analyses.predict.reading import read_new_rows
from core.analyses.predict.table import predictions
from core.explain.predictions import separation_notices
from core.explain.sample import status
from core.options import Model
from core.report.blocks import Block
from core.study import Study

__all__ = ["PARTS", "for_source", "predictions", "read_new_rows", "status"]


def _answer(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    yield from separation_notices(fit)
    if model.predict.file:
        yield from files.blocks(model, model.predict.file, study)
    else:
        yield from cases.blocks(model, study)


PARTS = (_answer,)
