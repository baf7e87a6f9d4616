"""A plot on its way to a file or the clipboard, with a preview. Workers do all the drawing."""

from dataclasses import replace

from PySide6.QtCore import QLocale, Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from core.export.figure import (
    FORMATS,
    LONGEST_SIDE,
    SHORTEST_SIDE,
    Picture,
    Size,
    natural_size,
    pixel_size,
    render,
    save_figure,
)
from core.report.figures import Figure
from core.report.network import Network
from gui.dialogs.saving import ask_for_path
from gui.jobs import Lane
from gui.state import State
from gui.theme import GAP, MARGIN, WIDE, scaled
from gui.widgets.dialog import Dialog, Standard
from gui.widgets.layouts import column, row
from gui.widgets.plain import plain_label

_CHANNEL = "figure preview"
_PREVIEW = (480, 380)
_UNITS = {"cm": 72 / 2.54, "inches": 72.0}  # in points
_USUAL_WIDTH = 12 * _UNITS["cm"]
_USUAL_DPI = 300


def copy_figure(
    state: State, picture: Picture, size: Size | None = None, dpi: int = _USUAL_DPI
) -> None:
    def copy(png: bytes) -> None:
        QApplication.clipboard().setImage(QImage.fromData(png))
        state.announce("Copied the figure")

    state.jobs.submit(
        "copy figure",
        "Copying the figure",
        lambda: render(picture, "png", size or _usual_size(picture), dpi),
        copy,
        lane=Lane.VIEWS,
    )


def _usual_size(picture: Picture) -> Size:
    half = isinstance(picture, Figure) and picture.size != "full"
    return natural_size(picture, _USUAL_WIDTH if half else None)


class FigureDialog(Dialog):
    def __init__(self, state: State, figure: Figure, matrix: list[Figure], parent: QWidget) -> None:
        """`matrix` is the small figures that this one stands among, if it does."""
        super().__init__(parent, "Export Figure", Standard.Cancel)
        self._state, self._figure, self._matrix = state, figure, matrix
        self._pause = QTimer(self, singleShot=True, interval=120)
        self._pause.timeout.connect(self._draw)
        self.preview = plain_label("Drawing…", "muted", wrap=True)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(*_PREVIEW)
        self.copy = self.add_button("Copy", self._copy)
        self.export = self.add_primary("Export…", self._export)
        body = QWidget()
        row(body, self._form(), self.preview, spacing=WIDE)
        column(self, body, self.buttons, spacing=MARGIN, margins=WIDE)
        self._fit_size()
        self._draw()

    @property
    def picture(self) -> Picture:
        if self.whole.isChecked():
            return self._matrix
        figure, (title, x, y) = self._figure, (field.text() for field in self.texts.values())
        return replace(
            figure, title=title, x=replace(figure.x, label=x), y=replace(figure.y, label=y)
        )

    @property
    def size_in_points(self) -> Size:
        width, height = (side.value() * self._unit for side in self.sides)
        return width, height

    def done(self, result: int) -> None:
        self._pause.stop()
        self._state.jobs.drop(_CHANNEL)
        super().done(result)

    def _form(self) -> QWidget:
        figure, panel = self._figure, QWidget()
        self._rows = form = QFormLayout(panel)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(GAP)
        panel.setFixedWidth(scaled(320))
        self.whole = QCheckBox("The whole matrix", panel)
        self.whole.setChecked(bool(self._matrix))
        self.whole.toggled.connect(self._fit_size)
        form.addRow(self.whole)
        form.setRowVisible(self.whole, bool(self._matrix))
        texts = {"Title": figure.title, "X axis": figure.x.label, "Y axis": figure.y.label}
        self.texts = {label: QLineEdit(text, cursorPosition=0) for label, text in texts.items()}
        self.sides = QDoubleSpinBox(), QDoubleSpinBox()
        self.unit, self.format, self.dpi = QComboBox(), QComboBox(), QSpinBox(suffix=" dpi")
        self.unit.addItems(list(_UNITS))
        metric = QLocale().measurementSystem() == QLocale.MeasurementSystem.MetricSystem
        self.unit.setCurrentIndex(0 if metric else 1)
        self._unit = _UNITS[self.unit.currentText()]
        self.unit.currentIndexChanged.connect(lambda: self._set_size(self.size_in_points))
        for name, label in FORMATS.items():
            self.format.addItem(label, name)
        self.dpi.setRange(72, 1200)
        self.dpi.setSingleStep(50)
        self.dpi.setValue(_USUAL_DPI)
        self.pixels = plain_label(role="muted")
        sizes = {"Width": self.sides[0], "Height": self.sides[1], "Unit": self.unit}
        others = {"Format": self.format, "Resolution": self.dpi, "": self.pixels}
        for label, widget in {**self.texts, **sizes, **others}.items():
            form.addRow(label, widget)
        for signal in (
            *(field.textChanged for field in self.texts.values()),
            *(box.valueChanged for box in (*self.sides, self.dpi)),
            self.format.currentIndexChanged,
        ):
            signal.connect(self._changed)
        return panel

    def _fit_size(self) -> None:
        self._set_size(_usual_size(self.picture))
        self._changed()

    def _set_size(self, size: Size) -> None:
        self._unit = _UNITS[self.unit.currentText()]
        for side, points in zip(self.sides, size, strict=True):
            side.setRange(SHORTEST_SIDE / self._unit, LONGEST_SIDE / self._unit)
            side.setSingleStep(0.5)
            side.setValue(points / self._unit)

    def _changed(self) -> None:
        is_png = self.format.currentData() == "png"
        self.dpi.setEnabled(is_png)
        pixels = "{:,} × {:,} pixels".format(*pixel_size(self.size_in_points, self.dpi.value()))
        self.pixels.setText(pixels if is_png else "Sharp at any size")
        for label, field in self.texts.items():
            has_it = label == "Title" or not isinstance(self.picture, Network)
            self._rows.setRowVisible(field, has_it and not self.whole.isChecked())
        self._pause.start()

    def _draw(self) -> None:
        self._pause.stop()
        picture, size, ratio = self.picture, self.size_in_points, self.devicePixelRatioF()
        dpi = 72 * ratio * min(room / side for room, side in zip(_PREVIEW, size, strict=True))

        def show(png: bytes) -> None:
            pixmap = QPixmap.fromImage(QImage.fromData(png))
            pixmap.setDevicePixelRatio(ratio)
            self.preview.setPixmap(pixmap)

        self._state.jobs.submit(
            _CHANNEL,
            "",
            lambda: render(picture, "png", size, int(dpi)),
            show,
            failed=lambda error: self.preview.setText(error.message),
            lane=Lane.VIEWS,
        )

    def _copy(self) -> None:
        copy_figure(self._state, self.picture, self.size_in_points, self.dpi.value())
        self.accept()

    def _export(self) -> None:
        state, picture, size, dpi = self._state, self.picture, self.size_in_points, self.dpi.value()
        name = picture.title if isinstance(picture, Figure) else "Scatter matrix"
        source, suffixes = state.document.recipe.source.path, [f".{each}" for each in FORMATS]
        label, suffix = self.format.currentText(), f".{self.format.currentData()}"
        if path := ask_for_path(self, source, name or "Figure", label, suffix, suffixes):
            state.jobs.write_file(
                path,
                "Exporting",
                lambda: save_figure(picture, path, size, dpi),
                lambda _: state.announce(f"Exported {path.name}"),
            )
            self.accept()
