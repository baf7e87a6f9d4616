"""A zero-inflated or hurdle model in Python."""

from core.data.dataset import Dataset
from core.export.scripts.draft import Draft
from core.export.scripts.python.design import write_design, write_predictors
from core.export.scripts.python.likelihood import write_coefficients, write_search, write_summary
from core.models.fit import Fit
from core.models.inference.particulars import equations

_POISSON = """
def log_likelihoods(eta, zeta):
    counts = stats.poisson(np.exp(eta + offset))
"""
_NEGATIVE_BINOMIAL = """
def log_likelihoods(eta, zeta, log_theta):
    counts = stats.nbinom(np.exp(log_theta), special.expit(log_theta - eta - offset))
"""
_ODDS = """
    yes, no = special.log_expit(zeta + zero_offset), special.log_expit(-zeta - zero_offset)
"""
_MIXING = {
    "inflated": "    return np.logaddexp(np.where(y == 0, yes, -np.inf), no + counts.logpmf(y))",
    "hurdle": "    return np.where(y == 0, no, yes + counts.logpmf(y) - np.log(counts.sf(0)))",
}
_RESULTS = """
names = [*(("count", name) for name in X), *(("zero", name) for name in Z)]
estimate = pd.Series(found[: len(names)], pd.MultiIndex.from_tuples(names))
std_error = errors[: len(names)]
"""


def write(fit: Fit, data: Dataset, level: float, draft: Draft) -> None:
    assert fit.spec.zeros
    spreads = bool(fit.family.extra_parameters)
    write_design(fit, data, draft)
    write_predictors([*equations(fit).values()][-1], data, draft, "Z", "zero_offset")
    lines = (_NEGATIVE_BINOMIAL if spreads else _POISSON, _ODDS, _MIXING[fit.spec.zeros.kind])
    likelihood = "\n".join(line.strip("\n") for line in lines)
    write_search(draft, likelihood, "[X, Z, one]" if spreads else "[X, Z]")
    draft.add(_RESULTS)
    write_coefficients(draft, level)
    write_summary(draft, ["theta=np.exp(found[-1])"] * spreads)
