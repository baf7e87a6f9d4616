"""An ordinal model in Python."""

from core.data.dataset import Dataset
from core.export.scripts.draft import Draft
from core.export.scripts.python.design import write_design
from core.export.scripts.python.likelihood import write_coefficients, write_search, write_summary
from core.models.design.cases import counts_cases
from core.models.fit import Fit

_DISTRIBUTIONS = {"logit": "logistic", "probit": "norm", "cloglog": "gumbel_l"}
_LIKELIHOOD = '''
def log_likelihoods(eta, *log_gaps):
    """The intercept is minus the first threshold, and the gaps keep the others in order."""
    cuts = np.cumsum([-eta - offset, *np.exp(log_gaps)], axis=0)
    below = np.vstack([0 * eta, stats.{distribution}.cdf(cuts), 0 * eta + 1])
    return np.log(np.diff(below, axis=0)[y, np.arange(len(y))])
'''
_RESULTS = """
k = X.shape[1]
estimate, std_error = pd.Series(found[1:k], X.columns[1:]), errors[1:k]
thresholds = np.cumsum([-found[0], *np.exp(found[k:])])
print("Thresholds:", thresholds)
"""


def write(fit: Fit, data: Dataset, level: float, draft: Draft) -> None:
    write_design(fit, data, draft)
    likelihood = _LIKELIHOOD.format(distribution=_DISTRIBUTIONS[fit.link.name])
    write_search(draft, likelihood, "[X] + [one] * (y.max() - 1)")
    draft.add(_RESULTS)
    write_coefficients(draft, level)
    write_summary(draft, by_cases=counts_cases(fit.design))
