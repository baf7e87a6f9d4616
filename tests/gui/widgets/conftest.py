import pytest
from PySide6.QtCore import QCoreApplication

from core.options import Model
from core.report.blocks import Report
from gui.widgets.report.view import ReportView
from tests.gui.reports import cloud


@pytest.fixture
def page(qtbot, state, settle):
    """`page(blocks, frame)` shows the blocks; `.swap(blocks)` on it shows the next report."""

    def make(blocks, frame=None, size=(900, 560)):
        view = ReportView(state(cloud(20) if frame is None else frame, Model()))
        qtbot.addWidget(view)

        def swap(blocks, **options):
            view.display(Report("Test", blocks, **options))
            for _ in range(4):  # each level of layouts settles in a turn of its own
                QCoreApplication.processEvents()
            settle()

        view.swap, view.state = swap, view.context.state
        view.resize(*size)
        with qtbot.waitActive(view):
            view.show()
        swap(blocks)
        return view

    return make
