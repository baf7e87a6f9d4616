"""What the Python scripts share in which a likelihood is written out and maximised."""

from collections.abc import Iterable

from core.export.scripts.draft import Draft, enclosed
from core.export.scripts.python.passages import WALD_LIMITS, WALD_TESTS

MAXIMISED = '''
def maximised(log_likelihoods, designs):
    """Each design gives a linear predictor. The search is on uncorrelated columns of equal size."""
    bases, scales = zip(*(np.linalg.qr(np.asarray(design, float)) for design in designs))
    back = linalg.block_diag(*map(np.linalg.inv, scales)) * len(y) ** 0.5
    cuts = np.cumsum([basis.shape[1] for basis in bases])[:-1]

    def loss(free):
        parts = zip(bases, np.split(free * len(y) ** 0.5, cuts))
        return -np.average(log_likelihoods(*(basis @ own for basis, own in parts)), weights=weights)

    with np.errstate(all="ignore"):
        found = optimize.minimize(loss, np.zeros(len(back)), jac="3-point", tol=1e-10)
    assert abs(found.jac).max() < 1e-5, "The search did not converge."
    information = approx_hess(found.x, loss, 1e-3) * weights.sum()
    return back @ found.x, back @ np.linalg.solve(information, back.T), -found.fun * weights.sum()

one = np.ones((len(y), 1))
'''
IMPORTS = "from scipy import linalg\nfrom statsmodels.tools.numdiff import approx_hess"
_CRITERIA = ("n=len(y)", "log_likelihood=log_likelihood", "aic=2 * count - 2 * log_likelihood")


def write_search(draft: Draft, log_likelihoods: str, designs: str) -> None:
    """Leaves all that was estimated in `found`, with `covariance` and `log_likelihood`."""
    for paragraph in (IMPORTS, MAXIMISED, log_likelihoods):
        draft.add(paragraph)
    draft.add(
        f"found, covariance, log_likelihood = maximised(log_likelihoods, {designs})",
        "count, errors = len(found), np.sqrt(np.diag(covariance))",
    )


def write_coefficients(draft: Draft, level: float, error_df: str = "np.inf") -> None:
    """From the script's `estimate` and `std_error`."""
    draft.add(
        f"level, error_df = {level!r}, {error_df}",
        'coefficients = pd.DataFrame({"estimate": estimate, "std_error": std_error})',
        *(WALD_TESTS, WALD_LIMITS, "print(coefficients.to_string())"),
    )


def write_summary(draft: Draft, measures: Iterable[str] = (), *, by_cases: bool = False) -> None:
    """From its `log_likelihood` and its `count` of parameters."""
    bic = f"bic=np.log({'weights.sum()' if by_cases else 'len(y)'}) * count - 2 * log_likelihood"
    summary = enclosed("fit_summary = pd.Series(dict(", [*_CRITERIA, bic, *measures], "))")
    draft.add(summary, "print(fit_summary.to_string())")
