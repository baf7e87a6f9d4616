"""Mixed models by REML, from a table in memory to coefficients with errors.

Ours include Satterthwaite's df, and the peers' do not. statsmodels, by far the slowest, is timed
only on the simplest model, and nlme is not made for crossed groups.
"""

import warnings
from dataclasses import dataclass
from functools import partial

from tests.benchmarks.fitting import Task, correlated, task_of
from tests.benchmarks.harness import Limit, Race, best_of, peer_seconds

GROUPS = 5_000
CASES = (  # the outcome, its random effects, and the same in nlme and statsmodels
    ("Random intercept", "level", "(1 | a)", "~ 1 | a", "1"),
    ("Random slope", "sloped", "(1 + x0 | a)", "~ 1 + x0 | a", None),
    ("Nested in 500", "nested", "(1 | outer/a)", "~ 1 | outer/a", None),
    ("Crossed with 200", "crossed", "(1 | a) + (1 | b)", None, None),
)


@dataclass
class Grouped(Task):
    outcome: str
    effects: str

    @property
    def fixed(self):
        return self.outcome + super().formula.removeprefix("y")

    @property
    def formula(self):
        return f"{self.fixed} + {self.effects}"


def table(rows, groups):
    """Groups of uneven size."""
    frame, eta, random = correlated(rows, 5, 4)
    shares = random.gamma(4, size=groups)
    a, b = random.choice(groups, rows, p=shares / shares.sum()), random.integers(200, size=rows)
    outer, (own, other) = (
        random.integers(groups // 10, size=groups)[a],
        random.normal(size=(2, groups)),
    )
    level = eta + 0.8 * own[a] + random.normal(size=rows)
    return frame.assign(
        a=a,
        b=b,
        outer=outer,
        level=level,
        sloped=level + (0.2 * own + 0.4 * other)[a] * frame.x0,
        nested=level + 0.6 * other[outer],
        crossed=level + 0.5 * other[b],
    )


def statsmodels(task, effects):
    from statsmodels.formula.api import mixedlm

    with warnings.catch_warnings(action="ignore"):
        return mixedlm(task.fixed, task.frame, groups="a", re_formula=effects).fit().bse


def run():
    with task_of(table(100_000, GROUPS)) as plain:
        for title, outcome, effects, in_nlme, in_statsmodels in CASES:
            task = Grouped(plain.frame, plain.path, outcome, effects)
            quickly = "control = lmerControl(calc.derivs = FALSE)"
            peers = {"lme4": task.r(f"vcov(lmer({task.formula}, d, {quickly}))", "lme4")}
            if in_nlme:
                anyway = "control = lmeControl(returnObject = TRUE)"  # it may not converge
                peers["nlme"] = task.r(f"lme({task.fixed}, d, {in_nlme}, {anyway})", "nlme")
            if in_statsmodels:
                peers["statsmodels"] = peer_seconds(partial(statsmodels, task, in_statsmodels), 1)
            yield Race(f"{title}, 100k rows in 5,000 groups", best_of(task.ours(), 5), peers, 2)

    frame = table(1_000_000, 10 * GROUPS)
    for title, outcome, effects, _, _ in CASES[:2]:
        seconds = best_of(Grouped(frame, None, outcome, effects).ours(), 2)
        yield Limit(f"{title}, 1M rows in 50,000 groups", seconds, 1)
