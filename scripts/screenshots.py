"""Makes the manual's pictures from the real window. Without a screen, run it under xvfb-run."""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from environment import ROOT
from msgspec.structs import replace
from PySide6.QtCore import QEventLoop, QPoint, QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from core.data.steps.aside import PutAside, usual_start
from core.models.spec import Penalty
from core.options import Model
from core.options.card import CardOptions
from core.options.classification import ClassificationOptions
from core.options.validation import ValidationOptions
from core.report.blocks import Notice
from core.report.controls import Button, Controls
from gui.app import start
from gui.theme import theme
from gui.window import Window
from resources.examples import EXAMPLES, LATER_PATIENTS

DOCS = ROOT / "docs"
_PATIENCE = 60  # seconds
_EXAMPLES = {  # a picture's name, and a word of its example's title
    "mixed": "Pupils",
    "smooth": "Bicycle",
    "zeros": "Fish",
    "ordinal": "Clinic",
    "diagram": "Exercise",
}
_INTENDED_USE = CardOptions(
    "To choose the patients who get a follow-up call.",
    "At discharge, for the next 30 days.",
    "Adults only. Never a reason to withhold care.",
    "The discharging clinician, who notes why.",
    "Winter 2025",
)


def pause(milliseconds: int) -> None:
    """QTest.qWait would hold the interpreter's lock, and starve the worker."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


class Tour:
    def __init__(self, window: Window) -> None:
        self.window = window

    def settle(self) -> None:
        deadline = time.monotonic() + _PATIENCE
        pause(50)
        while not self.window.jobs.idle:
            if time.monotonic() > deadline:
                sys.exit("The window did not finish its work, so no picture was taken.")
            pause(50)

    def open_example(self, word: str) -> None:
        self.window.files.open_example(next(x for x in EXAMPLES if word in x.title))
        self.settle()

    def show(self, title: str, heading: str = "") -> None:
        """Opens a tab, and scrolls to a heading in it."""
        pane = self.window.workspace.analyses
        titles = [pane.view_tabs.tabText(place) for place in range(pane.view_tabs.count())]
        pane.view_tabs.setCurrentIndex(titles.index(title))
        self.settle()
        for label in pane.findChildren(QLabel):
            if heading and label.isVisible() and label.text() == heading:
                area = next(a for a in pane.findChildren(QScrollArea) if a.isAncestorOf(label))
                top = label.mapTo(area.widget() or area, QPoint()).y()
                area.verticalScrollBar().setValue(top - label.height() // 2)

    def use(self, label: str, *value: str) -> None:
        """Presses a button of the report, or gives a control a value."""
        report = self.window.workspace.analyses.report
        assert report
        offered: list[Any] = [x for row in report.find(Controls) for x in row.controls]
        offered += [remedy for notice in report.find(Notice) for remedy in notice.remedies]
        control = next(control for control in offered if control.label == label)
        action = control.action if isinstance(control, Button) else control.chosen(*value)
        self.window.state.perform(label, action)
        self.settle()

    def take(self, path: Path, part: QWidget | None = None) -> None:
        pause(1000)  # for fading and passing messages
        path.parent.mkdir(exist_ok=True)
        if not (part or self.window).grab().save(str(path)):
            sys.exit(f"{path} could not be written.")


def first_picture(tour: Tour) -> None:
    tour.open_example("Advertising")
    tour.show("Diagnostics")
    tour.window.state.select(tour.window.state.data["tv"].values > 270)
    tour.take(DOCS / "window.png")


def examples(tour: Tour) -> None:
    tour.window.commands.view.show_data.setChecked(False)
    for name, word in _EXAMPLES.items():
        tour.open_example(word)
        tour.take(DOCS / "examples" / f"{name}.png", tour.window.workspace)


def tutorial(tour: Tour) -> None:
    def take(name: str, title: str, heading: str = "") -> None:
        tour.show(title, heading)
        tour.take(DOCS / "tutorial" / f"{name}.png", tour.window.workspace.analyses)

    tour.open_example("Hospital")
    state, dates = tour.window.state, "discharge_date"
    tour.window.commands.view.show_data.setChecked(False)
    assert state.current and isinstance(state.current.analysis, Model)
    model = Model(
        replace(state.current.analysis.spec, missing="median", penalty=Penalty()),
        classification=ClassificationOptions(
            rule="capacity", capacity=12, period="month", dates=dates
        ),
        validation=ValidationOptions(wanted=True, by="sex"),
        card=_INTENDED_USE,
    )
    state.perform("Put aside", PutAside("time", dates, start=usual_start(state.data[dates])))
    state.perform("Choose the model", model)
    take("penalty", "Penalty")
    take("threshold", "Validate", "Threshold")
    take("subgroups", "Validate", "Subgroups")
    tour.use("Evaluate on the test set")
    take("card", "Model card")
    tour.use("Freeze this model")
    tour.use("Score a file…", str(LATER_PATIENTS[0]))
    take("scores", "Scores")
    tour.show("Performance")
    tour.use("Decisions taken", "called")
    tour.use("Score another file…", str(LATER_PATIENTS[1]))
    take("drift", "Drift")
    take("history", "History")


def main() -> None:
    _, window = start(None)
    try:
        theme.apply("light")
        window.resize(1440, 900)
        QCursor.setPos(window.mapToGlobal(window.rect().bottomRight()))  # nothing is hovered
        first_picture(Tour(window))
        examples(Tour(window))
        tutorial(Tour(window))
    finally:
        window.files.shut_down()
        window.jobs.shut_down()


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["FITBENCH_HOME"] = home  # none of the user's own settings or recent files
        main()
