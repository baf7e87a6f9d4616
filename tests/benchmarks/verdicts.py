"""How often the verdicts cry wolf, how often they find a planted fault, and the tab's speed."""

from core.data.source import Source
from core.engine import Engine, Request
from core.options import Model
from core.project.document import Recipe
from core.report.figures import Figure
from core.report.scene import scene_of
from core.views import View
from tests.benchmarks.fitting import correlated
from tests.benchmarks.harness import Limit, best_of
from tests.faults import FAMILIES, PLANTED, alarm_rates
from tests.frames import dataset_of
from tests.modelling import spec_of

RUNS = {50: 1000, 200: 400, 1000: 400, 30_000: 40, 1_000_000: 20}


def false_alarms(runs=RUNS):
    for family in FAMILIES:
        for rows, count in runs.items():
            rates = alarm_rates(family, rows, count)
            worst = max(rates, key=rates.get)
            which = worst if rates[worst] else "any verdict"
            work = f"False alarms, {family}, {count} sets of {rows:,} rows: {which}"
            yield Limit(work, 100 * rates[worst], 5, "%")


def misses():
    for (family, fault), code in PLANTED.items():
        found = alarm_rates(family, 1000, 100, fault)[code]
        yield Limit(
            f"Missed, {family}, 100 sets of 1,000 rows: {fault}", 100 - 100 * found, 10, "%"
        )


def tab_seconds(rows, whole):
    """From the bare table, with the fit and the figures made ready to draw."""
    frame, eta, random = correlated(rows, 20, 10)
    frame["y"] = eta + random.normal(size=rows)
    model = Model(spec_of(frame, f"y ~ {' + '.join(frame.columns[:-1])}"))
    recipe = Recipe(Source(dataset_of(frame), "Simulated"))

    def work():
        for report in Engine().growing_report(Request(recipe, model, View("diagnostics", ""))):
            for figure in report.find(Figure):
                scene_of(figure)
            if not whole:
                break

    return best_of(work)


def speed():
    yield Limit("Diagnostics, 1,000 rows: whole tab", 1000 * tab_seconds(1000, True), 60, "ms")
    yield Limit("Diagnostics, 1M rows: verdicts and four plots", tab_seconds(10**6, False), 1)
    yield Limit("Diagnostics, 1M rows: whole tab", tab_seconds(10**6, True), 2)


def run():
    yield from speed()
    yield from false_alarms()
    yield from misses()
