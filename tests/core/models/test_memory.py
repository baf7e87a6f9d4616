"""A model that the machine cannot hold is refused before any of it is computed."""

from types import SimpleNamespace

import psutil
import pytest

from core.errors import UserError
from core.models import linear, memory
from core.models.fitting import fit_model
from tests.frames import dataset_of
from tests.kinds import FRAME, SPECS
from tests.modelling import fit_of, simulated


@pytest.fixture
def leave_free(monkeypatch):
    def leave(count):
        monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=count))

    return leave


def test_many_coefficients_are_refused_before_fitting(leave_free, monkeypatch):
    frame = simulated(9000, levels=2000)
    leave_free(500_000_000)
    assert fit_of(frame, "y ~ a + h").n == 9000
    monkeypatch.setattr(linear, "least_squares", None)
    wanted = r"4,000 coefficients.* about 1\S* GB of memory, and 500 MB is free.* take out “g”"
    with pytest.raises(UserError, match=wanted):
        fit_of(frame, "y ~ a * g")


@pytest.mark.parametrize("kind", SPECS)
def test_many_rows_are_refused_in_every_kind_of_model(kind, leave_free):
    leave_free(20_000)
    with pytest.raises(UserError, match=r"With 360 rows, .* filter the rows"):
        fit_model(dataset_of(FRAME), SPECS[kind])


def test_an_outcome_with_levels_needs_more(leave_free):
    leave_free(100_000)
    assert fit_of(FRAME, "score ~ x + arm").n == 360
    with pytest.raises(UserError, match="memory"):
        fit_model(dataset_of(FRAME), SPECS["ordinal"])


def test_a_containers_limit_counts(monkeypatch, tmp_path):
    monkeypatch.setattr(memory, "CONTAINER_LIMITS", [limit := tmp_path / "memory.max"])
    limit.write_text("max\n")
    assert fit_of(FRAME, "score ~ x").n == 360
    limit.write_text("1000000\n")
    with pytest.raises(UserError, match="memory"):
        fit_of(FRAME, "score ~ x")
