"""A multinomial model in Python."""

from core.data.dataset import Dataset
from core.export.scripts.draft import Draft
from core.export.scripts.python.design import write_design
from core.export.scripts.python.likelihood import write_coefficients, write_search, write_summary
from core.models.design.cases import counts_cases
from core.models.fit import Fit

_LIKELIHOOD = '''
def log_likelihoods(*log_odds):
    """Those of each later level against the first."""
    lines = np.vstack([np.zeros(len(y)), np.array(log_odds) + offset])
    return special.log_softmax(lines, axis=0)[y, np.arange(len(y))]
'''
_RESULTS = """
estimate = pd.Series(found, pd.MultiIndex.from_product([levels[1:], X.columns]))
std_error = errors
"""


def write(fit: Fit, data: Dataset, level: float, draft: Draft) -> None:
    write_design(fit, data, draft)
    write_search(draft, _LIKELIHOOD, "[X] * y.max()")
    draft.add(_RESULTS)
    write_coefficients(draft, level)
    write_summary(draft, by_cases=counts_cases(fit.design))
