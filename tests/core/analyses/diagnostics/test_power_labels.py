import numpy as np
import pandas as pd
import pytest

from core.analyses.diagnostics.verdicts.remedies import transformation
from tests.modelling import fit_of


@pytest.mark.parametrize(
    ("power", "label"),
    [
        (-1, "Use 1 / outcome"),
        (-0.5, "Use 1 / √outcome"),
        (0.5, "Use the outcome’s square root"),
        (2, "Square the outcome"),
    ],
)
def test_a_suggested_power_is_offered_in_plain_words(power, label):
    x = np.linspace(1, 9, 200)
    straight = x + np.random.default_rng(0).normal(0, 0.1, len(x))
    frame = pd.DataFrame({"x": x, "y": straight ** (1 / power)})
    _, (button,) = transformation(fit_of(frame, "y ~ x"))
    assert button.label == label
