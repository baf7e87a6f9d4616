"""A linear mixed model in Python."""

from core.data.dataset import Dataset
from core.export.scripts.draft import Draft, NoEquivalent, enclosed
from core.export.scripts.expressions import PYTHON, Translator
from core.export.scripts.python.design import column, write_design, write_matrix
from core.export.scripts.python.likelihood import write_summary
from core.models.fit import Fit
from core.models.mixed.fit import MixedFit

_FITTING = """
model = sm.MixedLM(y - offset, X, groups, Z).fit(reml={reml}, method="powell", ftol=1e-14)
estimate, log_likelihood = model.fe_params, model.llf
count = X.shape[1] + Z.shape[1] * (Z.shape[1] + 1) // 2 + 1
coefficients = pd.DataFrame({{"estimate": estimate}})
print(coefficients.to_string())
print(model.cov_re.to_string())  # the covariance of a group's effects
"""


def write(fit: Fit, data: Dataset, level: float, draft: Draft) -> None:
    assert isinstance(fit, MixedFit)
    groups = fit.random[0].groups
    if len(fit.random) > 1 or fit.spec.weights or not groups.grouping.correlated:
        raise NoEquivalent(
            "The Python script takes one grouping, with correlated effects and no weights. Use the "
            "R script."
        )
    write_design(fit, data, draft)
    write_matrix("Z", groups.blueprint, fit, data, draft)
    keys = map(Translator(PYTHON, data, column), groups.learnt)
    draft.add(
        enclosed("groups = data.groupby([", keys, "]).ngroup()"),
        _FITTING.format(reml=fit.spec.reml),
    )
    write_summary(draft, ["sigma=np.sqrt(model.scale)"])
    draft.lacks("standard errors, tests and intervals on Satterthwaite’s df. The R script has them")
