"""Simulates the example files in resources/examples. The same seeds give the same files."""

import numpy as np
import pandas as pd
from numpy.random import Generator, default_rng

from resources.examples import EXAMPLES, LATER_PATIENTS


def advertising(random: Generator, rows: int = 200) -> pd.DataFrame:
    """Newspapers only look useful, because their budget follows radio's."""
    tv = random.uniform(5, 300, rows).round(1)
    radio = random.uniform(0, 50, rows).round(1)
    newspaper = (0.5 * radio + random.gamma(2.5, 8, rows)).round(1)
    region = pd.Series(random.choice(["East", "North", "South", "West"], rows))
    lift = region.map({"East": 0, "North": 1.4, "South": -1.1, "West": 0.3})
    sales = 5 + 0.046 * tv + 0.18 * radio + lift + random.normal(0, 1.6, rows)
    return pd.DataFrame(
        {
            "sales": sales.round(1),
            "tv": tv,
            "radio": radio,
            "newspaper": newspaper,
            "region": region,
        }
    )


def study_hours(random: Generator, rows: int = 120) -> pd.DataFrame:
    hours = random.uniform(0.5, 20, rows).round(1)
    sleep = random.normal(7, 0.9, rows).round(1)
    tutored = random.random(rows) < 0.35
    score = 28 + 1.8 * hours + 2 * sleep + 3 * tutored + random.normal(0, 5.5, rows)
    return pd.DataFrame(
        {
            "exam_score": score.round().clip(0, 100).astype(int),
            "study_hours": hours,
            "sleep_hours": sleep,
            "tutored": np.where(tutored, "Yes", "No"),
        }
    )


def ice_cream(random: Generator, rows: int = 180) -> pd.DataFrame:
    """Warm days bring both ice cream and accidents; neither acts on the other."""
    temperature = random.uniform(11, 34, rows).round(1)
    return pd.DataFrame(
        {
            "swimming_accidents": (0.7 * temperature + random.normal(0, 2.4, rows))
            .round()
            .astype(int),
            "ice_creams_sold": (22 * temperature - 60 + random.normal(0, 55, rows))
            .round()
            .astype(int),
            "temperature": temperature,
        }
    )


def energy(random: Generator, rows: int = 400) -> pd.DataFrame:
    """Effects and errors multiply, so the log of the outcome is exactly linear."""
    area = random.uniform(35, 260, rows).round().astype(int)
    occupants = 1 + random.binomial(5, 0.15 + area / 700)
    insulation = pd.Series(random.choice(["Average", "Good", "Poor"], rows, p=[0.45, 0.3, 0.25]))
    loss = insulation.map({"Average": 0, "Good": -0.2, "Poor": 0.2})
    log_use = 8.2 + 0.0055 * area + 0.06 * occupants + loss + random.normal(0, 0.25, rows)
    return pd.DataFrame(
        {
            "energy_kwh": np.exp(log_use).round().astype(int),
            "floor_area": area,
            "occupants": occupants,
            "insulation": insulation,
        }
    )


def readmission(random: Generator, rows: int = 1500, mean_age: float = 66) -> pd.DataFrame:
    """Medications matter more with age. Sex and the date have no effect."""
    age = random.normal(mean_age, 14, rows).clip(18, 98).round().astype(int)
    frailty = random.gamma(2, 0.5, rows) * (age / 66)
    prior = random.poisson(1.2 * frailty)
    medications = random.poisson(2.5 + 3 * frailty)
    stay = np.ceil(random.lognormal(1.25 + 0.15 * frailty, 0.55)).astype(int)
    effects = {"Cardiac": 0, "Diabetes": -0.2, "Respiratory": 0.45, "Surgical": -0.7}
    diagnosis = pd.Series(random.choice(list(effects), rows, p=[0.32, 0.18, 0.26, 0.24]))
    deprivation = random.integers(1, 11, rows)
    log_odds = (
        -2.75
        + 0.02 * (age - 66)
        + 0.3 * prior
        + 0.07 * (medications - 5)
        + 0.007 * (age - 66) * (medications - 5)
        + 0.07 * stay
        + 0.08 * deprivation
        + diagnosis.map(effects)
    )
    days = pd.to_timedelta(np.sort(random.integers(0, 730, rows)), unit="D")
    return pd.DataFrame(
        {
            "readmitted": np.where(random.logistic(size=rows) < log_odds, "Yes", "No"),
            "age": age,
            "prior_admissions": prior,
            "medications": pd.Series(medications, dtype="Int64").mask(random.random(rows) < 0.02),
            "length_of_stay": stay,
            "diagnosis": diagnosis,
            "deprivation": pd.Series(deprivation, dtype="Int64").mask(random.random(rows) < 0.035),
            "sex": random.choice(["Female", "Male"], rows),
            "discharge_date": pd.Timestamp("2023-01-01") + days,
        }
    )


def later_patients(random: Generator, start: str, mean_age: float, rows: int = 300) -> pd.DataFrame:
    """Staff call most of those with three earlier admissions or more. Calling has no effect."""
    frame = readmission(random, rows, mean_age)
    days = pd.to_timedelta(np.sort(random.integers(0, 146, rows)), unit="D")
    frame["discharge_date"] = pd.Timestamp(start) + days
    called = random.random(rows) < np.where(frame["prior_admissions"] >= 3, 0.8, 0.05)
    frame["called"] = np.where(called, "Yes", "No")
    return frame


def failures(random: Generator, rows: int = 320) -> pd.DataFrame:
    """Machines differ in unrecorded ways, so the counts are negative binomial with theta 3."""
    hours = random.uniform(500, 8000, rows).round(-1).astype(int)
    age = random.uniform(0.5, 15, rows).round(1)
    load = random.normal(70, 13, rows).clip(30, 100).round().astype(int)
    effects = {"Monthly": 0, "On failure": 0.7, "Quarterly": 0.3}
    maintenance = pd.Series(random.choice(list(effects), rows))
    rate = np.exp(-8.9 + 0.07 * age + 0.015 * load + maintenance.map(effects))
    return pd.DataFrame(
        {
            "failures": random.poisson(rate * hours * random.gamma(3, 1 / 3, rows)),
            "running_hours": hours,
            "age_years": age,
            "load_percent": load,
            "maintenance": maintenance,
            "site": random.choice(["Harbour", "Quarry", "Refinery"], rows),
        }
    )


def exercise(random: Generator, rows: int = 800) -> pd.DataFrame:
    """An hour lowers the pressure by 1.5: by 0.6 directly, and by 0.9 through weight."""
    age = random.uniform(25, 75, rows).round().astype(int)
    stress = random.normal(size=rows)  # which is not recorded
    hours = (9 - 0.08 * age + random.normal(0, 1.4, rows)).clip(0).round(1)
    weight = (88 - 1.8 * hours + random.normal(0, 6, rows)).round(1)
    pressure = 66 + 0.5 * age - 0.6 * hours + 0.5 * weight + 5 * stress + random.normal(0, 4, rows)
    return pd.DataFrame(
        {
            "blood_pressure": pressure.round().astype(int),
            "exercise_hours": hours,
            "age": age,
            "weight": weight,
            "clinic_visits": random.poisson(np.exp(0.6 + 0.15 * hours + 0.4 * stress)),
        }
    )


def water_demand(random: Generator, rows: int = 208) -> pd.DataFrame:
    """The errors carry 0.7 of themselves into the next week. The price has no effect."""
    season = -np.cos(2 * np.pi * np.arange(rows) / 52)
    temperature = (12 + 8 * season + random.normal(0, 2.5, rows)).round(1)
    rain = random.gamma(1.6, 9, rows).round(1)
    price = (2 + random.normal(0, 0.02, rows).cumsum()).round(2)
    errors = random.normal(0, 9, rows)
    for week in range(1, rows):
        errors[week] += 0.7 * errors[week - 1]
    return pd.DataFrame(
        {
            "week": pd.date_range("2021-01-04", periods=rows, freq="7D"),
            "demand": (400 + 3.5 * temperature - 0.4 * rain + errors).round(1),
            "temperature": temperature,
            "rain_mm": rain,
            "price": price,
        }
    )


def pupils(random: Generator, schools: int = 20) -> pd.DataFrame:
    """Schools differ in their level, and in what an hour of homework goes with."""
    school = np.repeat(np.arange(schools), random.integers(12, 45, schools))
    rows, city = len(school), random.permutation(np.arange(schools) % 2)[school]
    homework = random.gamma(4, 1, rows).round(1)
    earlier = random.normal(50, 10, rows).round().astype(int)
    level, gain = random.normal(0, [[5], [1]], (2, schools))[:, school]
    score = 22 + level + 0.5 * earlier + (1.5 + gain) * homework + 2 * city
    return pd.DataFrame(
        {
            "maths_score": (score + random.normal(0, 5, rows)).round(1),
            "homework_hours": homework,
            "earlier_score": earlier,
            "area": np.where(city, "Urban", "Rural"),
            "school": [f"School {chr(ord('A') + each)}" for each in school],
        }
    )


def satisfaction(random: Generator, rows: int = 600) -> pd.DataFrame:
    """The odds are proportional. Age has no effect."""
    wait = random.gamma(3, 8, rows).round().astype(int)
    visit = pd.Series(random.choice(["Booked", "Walk-in"], rows, p=[0.65, 0.35]))
    mood = 1.6 - 0.06 * wait - 0.7 * (visit == "Walk-in") + random.logistic(size=rows)
    ratings = np.array(["Poor", "Fair", "Good", "Excellent"])
    return pd.DataFrame(
        {
            "rating": ratings[np.digitize(mood, [-1.6, -0.2, 1.4])],
            "wait_minutes": wait,
            "visit": visit,
            "age": random.integers(18, 86, rows),
        }
    )


def commuting(random: Generator, rows: int = 900) -> pd.DataFrame:
    """Each person takes whatever appeals most, which makes the multinomial model exact."""
    distance = random.gamma(2.5, 3.2, rows).round(1)
    parking = pd.Series(random.choice(["Free", "Paid"], rows))
    appeal = {
        "Bicycle": 1.8 - 0.3 * distance,
        "Bus": -0.2 - 0.03 * distance,
        "Car": 0.9 - 1.2 * (parking == "Paid"),
        "Train": -2.4 + 0.18 * distance,
    }
    travel = (pd.DataFrame(appeal) + random.gumbel(size=(rows, len(appeal)))).idxmax(axis=1)
    return pd.DataFrame({"travel": travel, "distance_km": distance, "parking": parking})


def bicycle_hire(random: Generator, rows: int = 700) -> pd.DataFrame:
    """Hires peak at 22 degrees and at the rush hours. On the log scale, wind is a straight line."""
    hour = random.integers(6, 23, rows)
    temperature = random.uniform(0, 34, rows).round(1)
    wind = random.gamma(4, 3.5, rows).round()
    rain = random.random(rows) < 0.2
    rush = 0.6 * np.exp(-(((hour - 8.5) / 2.2) ** 2)) + 0.8 * np.exp(-(((hour - 17.5) / 2.8) ** 2))
    mean = np.exp(4 - ((temperature - 22) / 19) ** 2 + rush - 0.015 * wind - 0.5 * rain)
    return pd.DataFrame(
        {
            "hires": random.poisson(mean * random.gamma(12, 1 / 12, rows)),
            "temperature": temperature,
            "hour": hour,
            "wind": wind.astype(int),
            "weather": np.where(rain, "Wet", "Dry"),
        }
    )


def fish_caught(random: Generator, rows: int = 600) -> pd.DataFrame:
    """Some parties do not fish at all, and others fish and catch nothing."""
    adults, children = 1 + random.binomial(3, 0.35, rows), random.binomial(3, 0.3, rows)
    camping, live = random.random((2, rows)) < [[0.45], [0.5]]
    hours = random.uniform(2, 10, rows).round(1)
    fished = random.logistic(size=rows) > -1 + 0.9 * children - 1.2 * camping
    mean = hours * np.exp(-1.4 + 0.3 * adults + 0.5 * live) * random.gamma(3, 1 / 3, rows)
    return pd.DataFrame(
        {
            "fish": random.poisson(mean) * fished,
            "adults": adults,
            "children": children,
            "camping": np.where(camping, "Yes", "No"),
            "bait": np.where(live, "Live", "Artificial"),
            "hours": hours,
        }
    )


SIMULATIONS = {  # by the start of the file's name, with a seed
    "Advertising": (advertising, 11),
    "Study hours": (study_hours, 12),
    "Ice cream": (ice_cream, 13),
    "Energy use": (energy, 14),
    "Hospital readmission": (readmission, 15),
    "Equipment failures": (failures, 16),
    "Exercise": (exercise, 17),
    "Pupils": (pupils, 51),
    "Clinic ratings": (satisfaction, 71),
    "Commuting": (commuting, 72),
    "Bicycle hire": (bicycle_hire, 61),
    "Water demand": (water_demand, 41),
    "Fish caught": (fish_caught, 61),
}

if __name__ == "__main__":
    for example in EXAMPLES:
        simulate, seed = SIMULATIONS[example.path.stem.removesuffix(" (simulated)")]
        simulate(default_rng(seed)).to_csv(example.path, index=False, lineterminator="\n")
    seasons = (("2025-02-01", 66), ("2025-08-01", 76))  # by the autumn, patients are older
    for seed, (path, season) in enumerate(zip(LATER_PATIENTS, seasons, strict=True), start=31):
        later_patients(default_rng(seed), *season).to_csv(path, index=False, lineterminator="\n")
