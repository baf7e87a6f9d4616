"""Starts the application: first paint at once, the heavy libraries afterwards."""

import ctypes
import gc
import logging
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import (
    QLibraryInfo,
    QMessageLogContext,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtWidgets import QApplication

from gui import home, screen
from gui.garbage import Collector
from gui.icons import icon
from gui.jobs import Jobs, Lane, explained
from gui.theme import TEXT_SIZES, USUAL_TEXT_SIZE, theme
from gui.window import Window

log = logging.getLogger(__name__)


def run(path: Path | None) -> int:
    application, window = start(path)
    try:
        return application.exec()
    finally:
        window.jobs.shut_down()


def start(path: Path | None) -> tuple[QApplication, Window]:
    gc.disable()  # a collection on a worker thread would destroy widgets there
    sys.setswitchinterval(1e-4)  # or a Python loop on a worker starves painting
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = _application()
    _start_log()
    appearance = str(home.settings().value("appearance", "system"))
    size = home.number("text size", USUAL_TEXT_SIZE)
    theme.install(appearance, size if size in TEXT_SIZES else USUAL_TEXT_SIZE)
    jobs = Jobs(application)
    report_exceptions(jobs)
    window = Window(jobs)
    window.painted.connect(lambda: _after_first_paint(window, path))
    window.show()
    collector = Collector(application)
    window.files.started.connect(lambda state: state.loaded.connect(collector.collect_soon))
    return application, window


def report_exceptions(jobs: Jobs) -> None:
    """Qt hands over whatever a slot or an event handler raises, and then carries on."""

    def report(_: object, error: BaseException, __: TracebackType | None) -> None:
        jobs.failed.emit(explained(error))

    sys.excepthook = report


def _application() -> QApplication:
    qInstallMessageHandler(_explain_failure_to_start)
    application = QApplication(["fitbench"])
    qInstallMessageHandler(lambda _kind, _context, message: log.warning("Qt: %s", message))
    application.setApplicationName("Fitbench")
    application.setDesktopFileName("fitbench")  # how Wayland finds the icon
    application.setWindowIcon(icon("app"))
    font = application.font()
    if sys.platform == "linux":  # elsewhere the system's own font is a good one
        font.setFamilies(["Inter", "Noto Sans", "Ubuntu", "Liberation Sans", font.family()])
    application.setFont(font)
    return application


def _explain_failure_to_start(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
    """Left to itself, Qt blames its plugins at length and dumps core."""
    if kind != QtMsgType.QtFatalMsg:
        return
    if sys.platform == "linux":
        plugins = QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)
        try:
            ctypes.CDLL(f"{plugins}/platforms/libqxcb.so")
            message = screen.NO_SCREEN
        except OSError as error:
            message = screen.missing_library(error)
    print(message, file=sys.stderr, flush=True)
    os._exit(1)


def _start_log() -> None:
    with suppress(OSError):  # without a folder to write to, the log goes to standard error
        home.folder().mkdir(parents=True, exist_ok=True)
        file = RotatingFileHandler(home.log_path(), "a", 1_000_000, 1, encoding="utf-8")
        logging.basicConfig(handlers=[file], format="%(asctime)s %(levelname)s %(message)s")
        logging.captureWarnings(True)


def _after_first_paint(window: Window, path: Path | None) -> None:
    """Only this thread imports what uses Qt: PySide makes its classes on first use, unlocked."""

    def make_the_panes(_: object) -> None:
        gc.freeze()  # the libraries' objects live for ever, and would slow every collection
        window.files.get_ready()
        window.jobs.submit("warm analyses", "", _import_analyses, import_the_plots)

    def import_the_plots(_: object) -> None:
        import_module("gui.widgets.plots.grid")
        gc.freeze()

    # On the lane that opens files, so that two threads never race through one library's imports.
    window.jobs.submit("warm", "", _import_core, make_the_panes, lane=Lane.FILES)
    window.files.offer_lost_work()
    if path:
        window.files.open(path)


def _import_core() -> None:
    for module in ("core.data.reading.table", "core.engine", "core.project.starting"):
        import_module(module)


def _import_analyses() -> None:
    from core.options import Model
    from core.views import VIEWS

    for module in ("scipy.linalg", "scipy.special", "core.models.fitting"):
        import_module(module)
    for view in VIEWS[Model][:2]:  # the first results wait behind this
        view.parts()
