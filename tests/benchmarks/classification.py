"""Ranking a million probabilities, and dragging the threshold through them in the real window."""

import numpy as np

from tests.benchmarks.harness import Race, best_of, peer_seconds
from tests.benchmarks.window import FRAMES, Driver, in_a_window, note, write_table

ROWS = 1_000_000


def run():
    from sklearn.metrics import roc_auc_score

    from core.stats.classification.curves import auc
    from core.stats.classification.ranking import Forecast, ranking

    random = np.random.default_rng(1)
    p = random.beta(2, 5, ROWS)
    y = (random.random(ROWS) < p).astype(float)
    ours = best_of(lambda: auc(ranking(Forecast(y, p))), 3)
    peers = {"scikit-learn": peer_seconds(lambda: roc_auc_score(y, p))}
    return [Race("AUC with limits, 1M rows", ours, peers, 3), *in_a_window(__name__)]


def measure_dragging(driver):
    from PySide6.QtTest import QTest

    from gui.widgets.plots.grid import FigureGrid
    from tests.gui.reports import LEFT, PLAIN, pixel

    plot = driver.pane.page.findChild(FigureGrid).plots[0]
    path = [pixel(plot, 0.5 - 0.012 * step, 1) for step in range(FRAMES + 1)]
    flagged = set()

    def move(frame):
        flagged.add(driver.pane.report.table("confusion")["flagged"][0])
        QTest.mouseMove(plot.viewport(), path[frame + 1])

    QTest.mousePress(plot.viewport(), LEFT, PLAIN, path[0])
    driver.frames("drag the threshold, with its tables and curves", move)
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, path[-1])
    assert len(flagged) == FRAMES


def main():
    from core.formula.terms import parse_formula
    from core.models.spec import ModelSpec
    from core.options import Model

    path, driver = write_table(ROWS), Driver()
    try:
        driver.timed(driver.window.files.open, path)
        state, tabs = driver.window.state, driver.pane.view_tabs
        formula = parse_formula("I(y > 10) ~ x0 + x1 + x2 + group", state.data.names)
        driver.timed(state.perform, "Fit", Model(ModelSpec(*formula, family="binomial")))
        titles = [tabs.tabText(index) for index in range(tabs.count())]
        opening = driver.timed(tabs.setCurrentIndex, titles.index("Classification"))
        note("open Classification, 1M rows", opening, 1000)
        measure_dragging(driver)
    finally:
        driver.window.jobs.shut_down()


if __name__ == "__main__":
    main()
