"""Simulated data, and analyses of it that take every option at least once."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from core.data.dataset import Kind
from core.data.source import Source
from core.engine import Engine, Request
from core.export.scripts.subject import subject_of
from core.formula.syntax import Name, quote_name
from core.models.spec import Errors, Folds, Penalty, Selection, Zeros
from core.options import Comparison, Correlation, Description, Model
from core.project.document import Document, Recipe
from core.report.blocks import Table
from core.views import views_of
from tests.frames import dataset_of
from tests.modelling import simulated, spec_of

ROWS = 160
ODD = '-$(touch pwned) `id` "q" it\'s σ\\'
BROKEN = "two\nlines"
FORMULA = "=1+1 中文"
LEVELS = ["=1+1", 'say "hi", `x`', "two\r\nlines\\", "$(touch pwned) αβ", "NA", "مرحبا\u202e"]


@cache
def frame():
    random, table = np.random.default_rng(3), simulated(ROWS, levels=3)
    eta = 0.3 * (table.a - 10) - 0.2 * (table.b - 5) + 0.4 * (table.h == "h1")
    chance, trials = 1 / (1 + np.exp(-eta)), random.integers(3, 12, ROWS)
    table = table.assign(
        won=np.where(random.random(ROWS) < chance, "won", "lost"),
        flag=1.0 * (random.random(ROWS) < chance),
        trials=trials,
        events=random.binomial(trials, chance),
        count=random.negative_binomial(3, 3 / (3 + 8 * np.exp(0.4 * eta))),
        even=random.binomial(6, 0.6, ROWS),
        cost=random.gamma(8, np.exp(0.3 * eta)),
        site=random.integers(20, size=ROWS),
        day=np.datetime64("2020-01-01") + random.integers(900, size=ROWS).astype("m8[D]"),
        dose=pd.Categorical.from_codes(random.integers(3, size=ROWS), ["low", "mid", "high"], True),
        heap=np.maximum(table.b - 5, 0),
        twice=2 * table.a,
        gaps=table.b.mask(np.arange(ROWS) % 9 == 0),
        kind=table.h.mask(np.arange(ROWS) % 13 == 0),
        split=np.where(table.a > 10, "above", "below"),
        note=[f"note {row % 50}" for row in range(ROWS)],
    )
    shifts, steps = random.normal(size=(2, 20)), random.logistic(size=ROWS)
    table = table.assign(
        score=table.y + (2 * shifts[0][table.site] + 2 * (table.b - 5) * shifts[1][table.site]),
        drift=table.y + np.convolve(random.normal(size=ROWS), 3 * 0.6 ** np.arange(9), "same"),
        turn=table.groupby("h").cumcount(),
        when=np.cumsum(random.uniform(0.1, 3, ROWS)),
        visits=table["count"] * (random.random(ROWS) < chance),
        rating=np.array(["poor", "fair", "good", "top"])[np.digitize(eta + steps, [-1, 0, 1])],
        stars=np.digitize(eta + steps, [-1, 1]) * 5,
    )
    table[ODD] = pd.Categorical.from_codes(random.integers(6, size=ROWS), LEVELS)
    table[FORMULA], table["if"], table["α"] = table.c, table.b, table.y
    table[BROKEN], table["moment"] = table.a, table.day + pd.Timedelta(hours=7.5)
    return table


def model(formula, level=0.95, intervals="wald", errors="classical", **options):
    errors = Errors(errors) if isinstance(errors, str) else errors
    return Model(spec_of(frame(), formula, errors=errors, **options), level, intervals)


BY_SITE = Errors("cluster", "site")
NET = Penalty("elasticnet", 0.3, 0.02, unpenalised=((Name("b"),),))
MODELS = {
    "linear": model("y ~ a * h + gaps + dose", 0.9, references=(("h", "h2"), ("g", "unused"))),
    "curves": model("log(cost) ~ ns(a, 3) + bs(b, 5) + poly(c, 2) * g + ns(heap, 4)", weights="w"),
    "no_intercept": model("y ~ 0 + g + g:a + offset(b) + factor(even > 3)", errors="HC0"),
    "mean_only": model("y ~ 1"),
    "functions": model(
        'y ~ scale(a) + I(-b^2 / 3 - log(c, 2)) + I(dose > "low" & !(a < 9) | h %in% c("h0")) + '
        'ifelse(b > median(b), "up", "down") + pmin(a, b, 5) + round(c, 1) + I(site %% 3) + '
        'day + month(day) + I(moment > "2021-03-01") + factor(trials) + logit(1 / (1 + cost))',
        references=(("trials", "7"),),
    ),
    "collinear": model("y ~ a + twice + g", errors="HC1"),
    "HC2": model("y ~ a + g", errors="HC2", weights="w"),
    "HC3": model("y ~ a * g", errors="HC3"),
    "cluster": model("y ~ a + g", errors=BY_SITE, weights="w"),
    "text_cluster": model("y ~ a", errors=Errors("cluster", "note")),
    "hac": model("y ~ a + b", errors="hac", time="day"),
    "bootstrap": model("y ~ a + g", errors=Errors("bootstrap", resamples=50, seed=4)),
    "logistic": model("won ~ a * h", family="binomial", event="lost", intervals="profile"),
    "probit": model("flag ~ a + g", family="binomial", link="probit", weights="w", errors="HC3"),
    "cloglog": model("events ~ a", family="binomial", link="cloglog", trials="trials", weights="w"),
    "quasibinomial": model(
        "events ~ a + h", 0.9, "profile", family="quasibinomial", trials="trials"
    ),
    "firth": model("split ~ a + g", family="binomial", firth=True),
    "firth_poisson": model("count ~ a", family="poisson", firth=True, exposure="w"),
    "separated": model("split ~ a", family="binomial"),
    "poisson": model("count ~ a + offset(b / 9)", family="poisson", exposure="w", errors=BY_SITE),
    "additive": model("count ~ a + h", family="poisson", link="identity"),
    "quasipoisson": model("count ~ a + h", family="quasipoisson", errors=Errors("hac", lags=2)),
    "negbin": model("count ~ a + h", 0.95, "profile", family="negbin", exposure="w", weights="c"),
    "negbin_robust": model("count ~ a", family="negbin", errors="HC1"),
    "negbin_even": model("even ~ a", family="negbin"),
    "gamma": model("cost ~ a + h", family="gamma", weights="w"),
    "inverse": model("cost ~ a", family="gamma", link="inverse", intervals="profile"),
    "resampled": model("cost ~ a", family="gamma", errors=Errors("bootstrap", resamples=50)),
    "lasso": model("y ~ a + b + g", penalty=Penalty(rule="one_se"), weights="w"),
    "ridge": model("y ~ a * b + offset(c)", penalty=Penalty("ridge", strength=0.3)),
    "net": model("won ~ a + b + h", family="binomial", penalty=NET),
    "rates": model("count ~ a + b + h", family="poisson", exposure="w", penalty=NET),
    "folded": model("y ~ a + b", penalty=Penalty(), folds=Folds("grouped", 4, column="site")),
    "selected": model("y ~ a + b + gaps + cost + dose", selection=Selection("bic", "backward")),
    "filled": model("y ~ a + gaps", missing="indicators"),
    "median": model("won ~ a * gaps + kind", family="binomial", missing="median"),
    "marked": model("y ~ log(gaps + 99) + kind + factor(site)", missing="indicators"),
    "broken": model(f"y ~ log({quote_name(BROKEN)})"),
    "awkward": model(
        f"α ~ {quote_name(ODD)} * `if` + log({quote_name(FORMULA)})",
        references=((ODD, LEVELS[2]),),
        weights=FORMULA,
    ),
}
RATINGS = ("poor", "fair", "good", "top")


def with_zeros(formula, kind, zeros, family):
    part = spec_of(frame(), f"visits ~ {zeros}").main
    return model(formula, family=family, zeros=Zeros(kind, part), exposure="w")


KINDS = {
    "mixed": model("score ~ a + h + (1 + b | site)"),
    "crossed": model("score ~ log(c) + (1 + b || site) + (1 | h/g)", weights="w", reml=False),
    "serial": model("drift ~ a + gaps", ar1=True),
    "panel": model("drift ~ a + g", ar1=True, time="turn", series="h"),
    "uneven": model("drift ~ a", ar1=True, time="when"),
    "smooth": model("y ~ s(c) + a + h", weights="w"),
    "smooth_by": model("count ~ h + s(a):h + b", family="negbin", exposure="w"),
    "smooth_apart": model("cost ~ s(a, 5) * h", family="gamma"),
    "smooth_events": model("won ~ s(a) + b", family="binomial"),
    "inflated": with_zeros("visits ~ a + h", "inflated", "poly(b, 2)", "negbin"),
    "hurdle": with_zeros("visits ~ a", "hurdle", "g + offset(b / 9)", "poisson"),
    "ordinal": model("rating ~ a + h", family="ordinal", order=RATINGS),
    "probit_steps": model("stars ~ a + b", family="ordinal", link="probit", weights="trials"),
    "multinomial": model("rating ~ a + h", family="multinomial", order=("good",), weights="w"),
}
COMPARISONS = {
    "by_ml": [model("score ~ a"), model("score ~ a + h + (1 | site)")],
    "by_rho": [model("drift ~ a"), model("drift ~ a", ar1=True)],
    "by_f": [model("y ~ a"), model("y ~ a + gaps + g", references=(("g", "g0001"),))],
    "by_wald": [model("y ~ a + g", errors="HC3"), model("y ~ a", errors="HC3")],
    "by_theta": [model("count ~ a", family="negbin"), model("count ~ a + h", family="negbin")],
    "both_filled": [
        model("y ~ gaps", missing="median"),
        model("y ~ gaps + a", missing="indicators"),
    ],
    "unlike": [model("count ~ a", family="poisson"), model("count ~ a", family="negbin")],
}
CORRELATIONS = {
    "pearson": Correlation(
        ("y", "gaps", "won", "day"), holm=True, group="kind", pair=("y", "gaps")
    ),
    "partial": Correlation(("α", FORMULA, "gaps"), controls=("a", ODD), complete_rows=True),
    "spearman": Correlation(("y", "gaps", "dose"), "spearman", ("a", "kind"), level=0.9),
    "kendall": Correlation(("count", "gaps", "dose"), "kendall"),
    "partial_kendall": Correlation(("y", "b"), "kendall", ("a",)),
}
DESCRIPTIONS = {
    "every_kind": Description(("y", "gaps", "dose", "moment", "note", "kind")),
    "grouped": Description(("gaps", "day", ODD, FORMULA), "kind"),
}
CASES = {**MODELS, **KINDS, **COMPARISONS, **CORRELATIONS, **DESCRIPTIONS}
_ENGINE = Engine()


@cache
def _recipe():
    data = dataset_of(frame())
    return Recipe(Source(data.with_column(replace(data["note"], kind=Kind.TEXT)), "Simulated"))


def document_of(case):
    """A list of models stands for their comparison."""
    document = Document(_recipe())
    for analysis in [*case, Comparison()] if isinstance(case, list) else [case]:
        document = document.adding(analysis)
    return document


def subject(case):
    document = document_of(case)
    return subject_of(_ENGINE, document, document.entries[-1])


def _plain(cell):
    return cell if isinstance(cell, str | int | float) and cell != np.inf else np.nan


def our_tables(case):
    """By table and field, with NaN for what is absent."""
    document = document_of(case)
    entry = document.entries[-1]
    report = _ENGINE.report(Request.of(document, entry, views_of(entry.analysis)[0], figures=False))
    return {
        table.name: {field.key: [_plain(cell) for cell in field.cells] for field in table.fields}
        for table in report.find(Table)
    }
