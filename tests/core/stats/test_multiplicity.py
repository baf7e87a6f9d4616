import math

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from core.stats.multiplicity import Sidak, Tukey


@pytest.mark.parametrize(("means", "df"), [(3, 2), (4, 12), (20, 300), (6, math.inf)])
def test_tukey_is_the_studentised_range(means, df):
    t = np.array([0.3, -2.5, 4.0])
    expected = stats.studentized_range.sf(abs(t) * math.sqrt(2), means, df)
    assert Tukey(means).p_values(t, df) == pytest.approx(expected, rel=1e-6, abs=1e-10)
    critical = Tukey(means).critical_value(0.95, df) * math.sqrt(2)
    assert stats.studentized_range.cdf(critical, means, df) == pytest.approx(0.95, abs=1e-7)


def test_two_means_need_no_adjustment_even_with_a_million_degrees_of_freedom():
    assert Tukey(2).critical_value(0.9, 1e6) == pytest.approx(stats.t.ppf(0.95, 1e6), rel=1e-7)


def test_sidak_matches_statsmodels_and_its_own_limits():
    t = np.array([0.1, 1.0, 2.0, 9.0])
    expected = multipletests(2 * stats.t.sf(t, 30), method="sidak")[1]
    assert Sidak(4).p_values(t, 30) == pytest.approx(expected)
    at_the_limit = np.array([Sidak(4).critical_value(0.95, 30)])
    assert Sidak(4).p_values(at_the_limit, 30) == pytest.approx([0.05])
