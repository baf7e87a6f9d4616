"""The Results tab of a multinomial model."""

from collections.abc import Iterator
from dataclasses import replace

from core.analyses.results.levels import detail, equation_table, meaning, opening
from core.explain.sample import status
from core.models.inference.particulars import equations
from core.models.levels.fit import LevelFit, level_fit
from core.options import Model
from core.report.blocks import Block, Field, Format, Table
from core.study import Study

__all__ = ["PARTS", "status"]


def _answer(model: Model, study: Study) -> Iterator[Block]:
    fit = level_fit(study.fit(model.spec))
    yield from opening(model, study)
    yield _coefficients(fit, model)


def _coefficients(fit: LevelFit, model: Model) -> Table:
    """The equations one below another."""
    tables = [equation_table(fit, part, model) for part in fit.parts]
    width = tables[0].row_count
    names = [cell for name in equations(fit) for cell in (name, *[None] * (width - 1))]
    levels = [level for level in fit.levels[1:] for _ in range(width)]
    fields = [
        Field("level", "Level", levels, Format.TEXT, shown=False),
        Field("comparison", "Odds of", names, Format.TEXT),
        *(
            replace(field, cells=[cell for table in tables for cell in table[field.key]])
            for field in tables[0].fields
        ),
    ]
    return replace(tables[0], fields=fields)


PARTS = (_answer, meaning, detail)
