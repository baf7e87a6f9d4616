"""A test set keeps together the rows that a model takes to be related."""

import pytest

from core.data.steps.aside import PutAside, rows_aside
from core.engine import Engine
from core.models.spec import Errors
from core.report.blocks import Table
from core.report.controls import Controls
from tests.validating import document_of, model_of, patients, request_of, study_of, tab
from tests.wording import notices

FRAME = patients()
CLUSTERED = model_of(FRAME, "y ~ a", errors=Errors("cluster", cluster="site"))
RELATED = {
    "clustered": CLUSTERED,
    "mixed": model_of(FRAME, "y ~ a + (1 | site)"),
    "dated": model_of(FRAME, "y ~ a", errors=Errors("hac"), time="day"),
    "in order": model_of(FRAME, "y ~ a", ar1=True),
}


@pytest.mark.parametrize("name", RELATED)
def test_a_random_set_is_not_offered_and_one_that_exists_is_redrawn(name):
    model = RELATED[name]
    (offers,) = (each for each in tab(FRAME, model).find(Controls) if each.name == "aside")
    assert "random" not in offers.controls[0].options
    said = notices(tab(FRAME, model, [PutAside(percent=30)]))
    assert "test_set" not in said
    step = said["leakage"].remedies[0].action.make().new
    aside = rows_aside(study_of(FRAME, model, [step]).data)
    if name in ("clustered", "mixed"):
        assert FRAME.site[aside].nunique() == 6
        assert not set(FRAME.site[aside]) & set(FRAME.site[~aside])
    else:
        assert aside.tolist() == [False] * 280 + [True] * 120
    assert "leakage" not in notices(tab(FRAME, model, [step]))


def test_groups_of_another_column_split_the_models_own():
    assert "leakage" in notices(tab(FRAME, CLUSTERED, [PutAside("grouped", "h")]))


def test_a_look_that_is_on_record_keeps_its_figures_and_the_warning():
    document = document_of(FRAME, CLUSTERED, steps=[PutAside()])
    anyway = notices(Engine().report(request_of(document)))["leakage"].remedies[1]
    report = Engine().report(request_of(document.recording(anyway.action.event)))
    assert "test_performance" in {table.name for table in report.find(Table)}
    assert "leakage" in notices(report)
