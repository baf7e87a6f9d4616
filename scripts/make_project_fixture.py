"""Writes a small project with all that this version of the format adds, for tests to keep opening.

Rewrite it for each new version. The fixtures of released versions are never written again.
"""

from pathlib import Path

import numpy as np
from msgspec import structs

from core.analyses.card import frozen_version
from core.data.dataset import Column, Dataset
from core.data.source import ImportOptions, Source
from core.data.steps import Lag
from core.engine import Engine, Request
from core.formula.two_parts import parse_parts
from core.models.spec import Errors, ModelSpec, Penalty, Zeros
from core.options import Comparison, Model, Scoring
from core.options.effects import EffectOptions
from core.options.validation import ValidationOptions
from core.project.document import Document, Recipe
from core.project.manifest import VERSION, Showing
from core.project.preparing import prepared_names
from core.project.storage import save_project
from core.views import views_of

TARGET = Path(__file__).parents[1] / "tests" / "fixtures" / f"version-{VERSION}.fitbench"
RATINGS = ("poor", "fair", "good")
SITES, WEEKS = 12, 12


def simulated() -> Source:
    random, rows = np.random.default_rng(2), SITES * WEEKS
    site, week = np.divmod(np.arange(rows), WEEKS)
    x, z, noise = random.normal(size=(3, rows)).round(2)
    level, slope = random.normal(size=(2, SITES))[:, site]
    counts = random.negative_binomial(4, 4 / (4 + np.exp(1.2 + x / 2)))
    numbers = {
        "week": week,
        "x": x,
        "z": z,
        "score": (x + np.sin(2 * z) + level + 0.6 * slope * x + noise / 2).round(2),
        "visits": counts * (z + random.logistic(size=rows) < 1),
        "strike": np.arange(rows) == 30,  # robust errors are blind to a single row
    }
    columns = (
        Column.of_codes("site", site, [f"site {letter}" for letter in "ABCDEFGHIJKL"]),
        Column.of_codes("rating", np.digitize(x + random.logistic(size=rows), [-1, 1]), RATINGS),
        *(Column.of_numbers(name, values) for name, values in numbers.items()),
    )
    return Source(Dataset(columns), "Sites (simulated)", options=ImportOptions(drop_totals=False))


def models(names: list[str]) -> dict[str, Model]:
    def spec(formula: str, **options: object) -> ModelSpec:
        outcome, main, zero_part = parse_parts(formula, names)
        plain = ModelSpec(outcome, main, zeros=Zeros(part=zero_part) if zero_part else None)
        return structs.replace(plain, **options)

    inflated = spec("visits ~ x | z", family="negbin")
    assert inflated.zeros
    hurdle = structs.replace(inflated.zeros, kind="hurdle")
    return {
        "Ordinal": Model(
            spec("rating ~ x + z", family="ordinal", order=RATINGS),
            effects=EffectOptions(answer="good"),
        ),
        "Multinomial": Model(spec("rating ~ x", family="multinomial", order=("fair",))),
        "Mixed": Model(spec("score ~ x + (1 + x | site)")),
        "Uncorrelated": Model(spec("score ~ x + (1 + x || site)", reml=False)),
        "Inflated": Model(inflated),
        "Hurdle": Model(spec("visits ~ x", family="poisson", zeros=hurdle)),
        "Smooth": Model(spec("score ~ x + s(z, 6)")),
        "Serial": Model(spec("score ~ x + last_x", ar1=True, time="week", series="site")),
        "Penalised": Model(spec("score ~ x + z", penalty=Penalty(strength=0.05))),
        "Robust": Model(
            spec("score ~ x + strike", errors=Errors("HC1"), preselected=True),
            validation=ValidationOptions(despite_leaks=True),
        ),
    }


def sample_document() -> Document:
    """Each model is a tab, and is frozen under the tab's name."""
    lag = Lag("x", "last_x", time="week", within="site")
    document, engine = Document(Recipe(simulated(), (lag,))), Engine()
    for name, model in models(list(prepared_names(document))).items():
        document = document.adding(model)
        document = document.with_entry(structs.replace(document.entries[-1], name=name))
        study = engine.study(Request(document.recipe, model, views_of(model)[0]))
        document = document.recording(frozen_version(model, study, name, validated=False))
    scoring = Scoring("Mixed", stand_in=True, highest_first=True)
    return document.adding(Comparison((5, 6))).adding(scoring)


if __name__ == "__main__":
    if TARGET.exists():
        raise SystemExit(f"{TARGET.name} exists. Delete it first, unless its version is released.")
    save_project(sample_document(), TARGET, Showing(3, "effects"))
