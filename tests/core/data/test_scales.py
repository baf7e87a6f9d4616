import numpy as np
import pytest

from core.data.scales import evident_order


@pytest.mark.parametrize(
    "scale",
    [
        "Low/Medium/High",
        "very_low/low/moderate/VERY HIGH",
        "low risk/medium risk/high risk",
        "Strongly disagree/Disagree/Neither agree nor disagree/Agree/Strongly agree",
        "Very dissatisfied/Somewhat dissatisfied/Somewhat satisfied/Very satisfied",
        "never/rarely/sometimes/often/always",
        "None/Mild/Moderate/Severe",
        "Stage I/Stage II/Stage III/Stage IV",
        "1 - worst/2 - so so/10 - best",
        "<18/18-24/25 to 64/65+",
        "under $5,000/$5,000-$19,999/$20,000 or more",
        "-2/-1/0/1.5",
        "1 star/2 stars/10 stars",
    ],
)
def test_a_scale_is_put_in_order_however_it_is_shuffled(scale):
    names = tuple(scale.split("/"))
    for seed in range(4):
        assert evident_order(np.random.default_rng(seed).permutation(names).tolist()) == names


@pytest.mark.parametrize(
    "names",
    [
        "bus/car/train",
        "low/medium/high/unknown",
        "low/medium/moderate/high",
        "agree/disagree/don't know",
        "2 days/1 week/3 months",
        "2-day/1-week/3-month",
        "500/2k/1m",
        "1,5/1,25/2",
        "low/Low/high",
    ],
)
def test_names_that_leave_doubt_give_no_order(names):
    assert evident_order(names.split("/")) is None
