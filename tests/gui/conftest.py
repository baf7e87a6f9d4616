"""A themed application, a state to give to a pane, and the whole window."""

import gc

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings, QTimer

from core.data.source import Source
from core.project.document import Document, Recipe
from gui.jobs import Jobs
from gui.state import State
from gui.theme import theme
from tests.frames import dataset_of
from tests.gui.using import DIALOG_WATCH, click


@pytest.fixture(scope="session", autouse=True)
def _themed(qapp, tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("qt"))  # where the file dialog notes its history
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, folder)
    theme.install("light")
    yield
    qapp.clipboard().clear()  # without a screen, Qt would free what it holds after Python has ended


@pytest.fixture(autouse=True)
def _collect_on_the_gui_thread():
    """A collection that starts on a worker would destroy widgets there, and crash."""
    gc.disable()
    yield
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)  # with collection off, all that the test made is in the youngest generation


@pytest.fixture(autouse=True)
def _leave_no_watch_for_a_later_dialog(qapp):
    yield
    for timer in qapp.findChildren(QTimer, DIALOG_WATCH):
        timer.stop()


@pytest.fixture
def jobs(qapp):
    jobs = Jobs()
    yield jobs
    jobs.shut_down()


@pytest.fixture
def settle(qtbot, jobs):
    """`settle()` waits until no job is left, nor any that a finished one sets off."""

    def idle():
        QCoreApplication.processEvents()
        return jobs.idle

    return lambda: qtbot.waitUntil(idle, timeout=60_000)


@pytest.fixture
def state(jobs, settle):
    """`state(frame, *analyses, steps=())` makes a State whose data is already prepared."""

    def make(frame, *analyses, steps=()):
        source = frame if isinstance(frame, Source) else Source(dataset_of(frame), "Test")
        document = Document(Recipe(source, tuple(steps)))
        for analysis in analyses:
            document = document.adding(analysis)
        made = State(jobs, document)
        settle()
        return made

    return make


@pytest.fixture
def window(qtbot, jobs):
    """The window on its first screen. After `window.files.open(path); settle()` it has a state."""
    from gui.window import Window

    window = Window(jobs)
    with qtbot.waitActive(window):
        window.showNormal()
    window.resize(1440, 900)
    yield window
    window.files.shut_down()
    window.hide()
    window.deleteLater()


@pytest.fixture
def example(window, settle):
    click(window.welcome, "Study hours")
    settle()
    return window
