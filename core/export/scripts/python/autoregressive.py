"""Regression with AR(1) errors in Python."""

from core.data.dataset import Dataset
from core.export.scripts.draft import Draft
from core.export.scripts.python.design import column, write_design
from core.export.scripts.python.likelihood import write_coefficients, write_summary
from core.export.scripts.variables import time_steps
from core.models.fit import Fit

_FITTING = '''
order = np.lexsort((steps, series))
first = np.r_[True, np.diff(series[order]) != 0]
gaps = np.where(first, 1, np.diff(steps[order], prepend=0))
table = np.column_stack([y - offset, X])[order]

def given(rho):
    """Least squares on what each row adds to the one before, and its exact log-likelihood."""
    carried = np.where(first, 0, rho**gaps)[:, None]
    fresh = (table - carried * np.roll(table, 1, axis=0)) / np.sqrt(1 - carried**2)
    model = sm.OLS(fresh[:, 0], fresh[:, 1:]).fit(method="qr")
    return model, model.llf - np.log(1 - carried**2).sum() / 2

lowest = -1 if (gaps == np.round(gaps)).all() else 0
rho = optimize.fminbound(lambda rho: -given(rho)[1], lowest, 1, xtol=1e-10)
model, log_likelihood = given(rho)
estimate, std_error, count = pd.Series(model.params, X.columns), model.bse, X.shape[1] + 2
'''


def write(fit: Fit, data: Dataset, level: float, draft: Draft) -> None:
    write_design(fit, data, draft)
    series = fit.spec.series
    draft.add(
        f"steps = {column(time_steps(fit).name)}.to_numpy()",
        f"series = pd.factorize({column(series)})[0]" if series else "series = np.zeros(len(y))",
        _FITTING,
    )
    write_coefficients(draft, level, "model.df_resid")
    write_summary(draft, ["rho=rho", "sigma=np.sqrt(model.ssr / len(y))"])
