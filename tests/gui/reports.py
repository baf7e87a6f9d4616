"""Hand-made reports with every kind of block and mark, and ways to point at them."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from core.options import Model
from core.report.blocks import Absent, Field, Format, Notice, Section, Table, Text
from core.report.controls import Button, Choice, Choices, Controls, FileInput, TextInput, Toggle
from core.report.figures import (
    Axis,
    Band,
    Bars,
    Figure,
    Groups,
    Intervals,
    Line,
    Points,
    Rule,
    Tiles,
)

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def cloud(count):
    random = np.random.default_rng(1)
    x = random.normal(50, 10, count)
    return pd.DataFrame({"x": x, "y": 0.5 * x + random.standard_t(5, count) * 4})


def scatter(frame, name="scatter", *marks, **options):
    x, y = frame["x"].to_numpy(), frame["y"].to_numpy()
    points = Points(x, y, np.arange(len(x)), **options)
    return Figure(
        name, name.title(), Axis("x"), Axis("I(y<30)"), [points, *marks], "How to read it"
    )


def coefficients(count=4, **options):
    names = ["(Intercept)", "I(age<30)", "R&D", "region: North"] * (count // 4)
    estimates = np.resize([1234.5678, -0.0421, 12.5, np.nan], count)
    return Table(
        "coefficients",
        "Coefficients",
        [
            Field("term", "Term", names, Format.TEXT),
            Field("estimate", "Estimate", estimates, help="The slope", absent="It is aliased."),
            Field("t", "t", np.resize([101.234, -0.5, 3.2, 1], count), Format.STATISTIC),
            Field("p", "p", [1e-9, 0.6, 0.002, Absent("No test.")] * (count // 4), Format.P_VALUE),
        ],
        ["Classical standard errors."],
        **options,
    )


def every_block():
    fields = [
        Field("r2", "R²", [0.8123], Format.PROPORTION, help="Share explained"),
        Field("sd", "Residual SD", [12.345]),
        Field("aic", "AIC", [Absent("A perfect fit.")], Format.STATISTIC),
    ]
    remedy = Button("Use R&D errors", Model(level=0.9))
    options = {"a": "Age", "b": "Height <cm>", "c": "R&D"}
    return [
        Text("sales = 12.3 + 0.45 × tv − 0.2 × I(age<30)", "equation"),
        Notice("spread", "The spread of <b>sales</b> grows.", "warning", [remedy], "Spread"),
        Notice("note", "Two remedies. " * 12, "info", [remedy, Button("Other", Model(level=0.8))]),
        *(
            Notice(title, "No sign of trouble.", "good", (), title)
            for title in ("Linear", "Normal")
        ),
        Controls(
            [
                Choice("Colour by", options, "a", lambda value: Model(level=0.7)),
                Choices("Controls", options, ["a"], lambda values: Model(level=len(values) / 4)),
                Toggle("Profile", False, lambda on: Model(intervals="profile" if on else "wald")),
                TextInput("Level", "0.95", lambda text: Model(level=float(text))),
                FileInput("Open new rows…", lambda path: Model(level=0.6)),
                remedy,
            ]
        ),
        Table("fit", "Fit", fields, record=True),
        coefficients(),
        Text("Each unit of tv goes with 0.45 more sales."),
        Section("More & more", [Text("Inside", "heading"), coefficients(2000)]),
    ]


def every_figure(frame):
    count, grid = len(frame), np.linspace(20, 80, 50)
    sizes = (frame["y"] - 0.5 * frame["x"]).to_numpy() ** 2 / count
    largest = np.argsort(-sizes)[:4]
    groups = Groups("Region", (frame["x"].to_numpy() // 12 % 4 - 1).astype(np.int32), "NSE")
    terms, at = ["age", "a very long name of a term × another long name", "R&D"], np.arange(3.0)
    odds, days = np.array([0.5, 1.2, 8]), np.arange(19000.0, 19700)
    matrix = np.array([[1, 0.6, np.nan], [0.6, 1, -0.8], [np.nan, -0.8, 1]])
    texts = [[f"{value:.2f}".replace("nan", "–") for value in row] for row in matrix]
    fit = Line(grid, grid / 2, name="Fit"), Band(grid, grid / 2 - 3, grid / 2 + 3, name="95% band")
    stems = Points(
        np.arange(1.0, count + 1), sizes, np.arange(count), shape="stem", labelled=largest
    )
    wave = Line(days, np.sin(days / 40), 0), Line(days, np.cos(days / 40), 1, dashed=True)
    threshold = Rule("y", 0.5, "Threshold", dragged=lambda value: Model(level=value))
    return [
        scatter(frame, "scatter", *fit, labelled=largest),
        scatter(frame, "groups", groups=groups),
        Figure("stems", "Stems", Axis("Row"), Axis("Cook"), [stems, Rule("y", 90 / count, "Far")]),
        Figure(
            "bars",
            "Bars",
            Axis("VIF"),
            Axis(categories=terms),
            [Bars(at, odds, along="y", texts=["0.5", "1.2", "8"]), Rule("x", 5, "5", "alert")],
        ),
        Figure(
            "forest",
            "Forest",
            Axis("Odds ratio", scale="log"),
            Axis(categories=terms),
            [Intervals(at, odds, odds * [0, 0.5, 0.5], odds * [2, 2, np.inf], "y"), Rule("x", 1)],
        ),
        Figure("dates", "Dates", Axis("Day", scale="date"), Axis("Wave"), [*wave, threshold]),
        Figure(
            "tiles",
            "Tiles",
            Axis(categories=terms),
            Axis(categories=terms),
            [
                Tiles(
                    matrix, texts, (1, 0), lambda row, column: Model(level=(3 * row + column) / 10)
                )
            ],
        ),
        Figure("none", "Absent", Axis(), Axis(), [], absent="There is only one predictor."),
    ]


def pixel(plot, x, y):
    """Where a value lies in a plot's widget."""
    inner = QPointF(plot.frame.across(float(x)), plot.frame.down(float(y)))
    return plot.axes.area.topLeft() + inner.toPoint()


def in_full_view(view, widget):
    place = widget.rect().translated(widget.mapTo(view, QPoint()))
    return widget.isVisible() and view.rect().contains(place)


def drag(plot, *path, button=LEFT, modifier=PLAIN):
    QTest.mousePress(plot.viewport(), button, modifier, path[0])
    for point in path[1:]:
        QTest.mouseMove(plot.viewport(), point)
    QTest.mouseRelease(plot.viewport(), button, modifier, path[-1])


def turn_wheel(widget, point, notches, modifier=PLAIN):
    window = widget.window()
    place = QPointF(widget.mapTo(window, point))
    QTest.wheelEvent(window.windowHandle(), place, QPoint(0, 120 * notches), QPoint(), modifier)
