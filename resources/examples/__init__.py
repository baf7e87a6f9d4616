"""The example files. All are simulated, by scripts/make_examples.py."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).parent
LATER_PATIENTS = (FOLDER / "Spring (simulated).csv", FOLDER / "Autumn (simulated).csv")
"""For the tutorial to score with a model of hospital readmission."""
FIRST_STEPS, FURTHER = SHELVES = ("Examples", "Advanced examples")


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    path: Path  # its name says "simulated", and so do the window's title and every export
    formula: str
    family: str = "gaussian"
    diagram: Path | None = None  # a causal diagram, as JSON
    options: Mapping[str, object] = field(default_factory=dict)  # ModelSpec's, as it is stored
    zero_formula: str = ""  # the predictors of the zero part that `options` asks for
    shelf: str = FIRST_STEPS


EXAMPLES = (
    Example(
        "Advertising and sales",
        "Which kind of advertising goes with higher sales? 200 simulated markets.",
        FOLDER / "Advertising (simulated).csv",
        "sales ~ tv + radio + newspaper + region",
    ),
    Example(
        "Study hours",
        "One predictor and a straight line. Exam scores of 120 simulated students.",
        FOLDER / "Study hours (simulated).csv",
        "exam_score ~ study_hours",
    ),
    Example(
        "Ice cream and temperature",
        "Ice cream seems dangerous, until you add temperature. 180 simulated days.",
        FOLDER / "Ice cream (simulated).csv",
        "swimming_accidents ~ ice_creams_sold",
    ),
    Example(
        "Energy use",
        "The spread grows with the fit, as Diagnostics shows. 400 simulated homes.",
        FOLDER / "Energy use (simulated).csv",
        "energy_kwh ~ floor_area + occupants + insulation",
    ),
    Example(
        "Hospital readmission",
        "A yes-or-no outcome, for logistic regression. 1,500 simulated patients.",
        FOLDER / "Hospital readmission (simulated).csv",
        "readmitted ~ age + prior_admissions + medications + length_of_stay + diagnosis",
        "binomial",
    ),
    Example(
        "Equipment failures",
        "Counts over unequal running hours, for Poisson regression. 320 simulated machines.",
        FOLDER / "Equipment failures (simulated).csv",
        "failures ~ age_years + load_percent + maintenance + offset(log(running_hours))",
        "poisson",
    ),
    Example(
        "Exercise and blood pressure",
        "A causal diagram shows what to adjust for. 800 simulated adults.",
        FOLDER / "Exercise (simulated).csv",
        "blood_pressure ~ exercise_hours + weight + clinic_visits",
        diagram=FOLDER / "exercise-diagram.json",
        shelf=FURTHER,
    ),
    Example(
        "Pupils in schools",
        "Each school has its own level and slope: a mixed model. 557 simulated pupils.",
        FOLDER / "Pupils (simulated).csv",
        "maths_score ~ homework_hours + earlier_score + area + (1 + homework_hours | school)",
        shelf=FURTHER,
    ),
    Example(
        "Weekly water demand",
        "Each week’s error carries into the next: AR(1) errors. 208 simulated weeks.",
        FOLDER / "Water demand (simulated).csv",
        "demand ~ temperature + rain_mm + price",
        options={"ar1": True, "time": "week"},
        shelf=FURTHER,
    ),
    Example(
        "Clinic ratings",
        "From poor to excellent, for ordinal regression. 600 simulated visits.",
        FOLDER / "Clinic ratings (simulated).csv",
        "rating ~ wait_minutes + visit + age",
        "ordinal",
        shelf=FURTHER,
    ),
    Example(
        "Travel to work",
        "One of four ways, for multinomial regression. 900 simulated commuters.",
        FOLDER / "Commuting (simulated).csv",
        "travel ~ distance_km + parking",
        "multinomial",
        options={"order": ["Car"]},
        shelf=FURTHER,
    ),
    Example(
        "Bicycle hire",
        "Neither heat nor the hour acts in a line: smooth curves. 700 simulated hours.",
        FOLDER / "Bicycle hire (simulated).csv",
        "hires ~ s(temperature) + s(hour) + s(wind) + weather",
        "negbin",
        shelf=FURTHER,
    ),
    Example(
        "Fish caught",
        "Many never cast a line: a zero-inflated model. 600 simulated park visits.",
        FOLDER / "Fish caught (simulated).csv",
        "fish ~ adults + bait",
        "negbin",
        options={"exposure": "hours", "zeros": {"kind": "inflated"}},
        zero_formula="~ children + camping",
        shelf=FURTHER,
    ),
)
