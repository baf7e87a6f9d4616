"""A tab, as it would be added to core/analyses/."""

from core.models.residuals import fitted
from core.report.blocks import Field, Table


def _table(model, study):
    values = fitted(study.fit(model.spec))
    field = Field("fitted", "Fitted", [values.min(), values.max()])
    yield Table("extremes", "The lowest and highest fitted values", [field])


def status(model, study):
    return f"{study.fit(model.spec).n} rows"


PARTS = (_table,)
