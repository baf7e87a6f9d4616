from PySide6.QtWidgets import QWidget

from gui.widgets.flow_layout import FlowLayout


def test_widgets_wrap_and_hidden_ones_take_no_room(qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)
    layout = FlowLayout(parent, spacing=10)
    children = [QWidget() for _ in range(4)]
    for child in children:
        child.setFixedSize(100, 20)
        layout.addWidget(child)
    children[1].hide()
    parent.resize(250, 100)
    parent.show()
    assert [children[i].pos().toTuple() for i in (0, 2, 3)] == [(0, 0), (110, 0), (0, 30)]
    assert (layout.heightForWidth(250), layout.heightForWidth(320)) == (50, 20)
