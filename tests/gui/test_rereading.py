from core.data.source import ImportOptions
from tests.gui.using import click


def test_a_changed_file_comes_in_only_when_the_user_says_so(window, settle, tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("x,y\n1,5\n2,60\n")
    window.files.open(path)
    settle()
    work = window.state.document
    path.write_text("x,y\n1,5\n2,60\n3,7\n")
    window.state.perform("Read again", ImportOptions(missing=("60",)))
    settle()
    assert window.state.document is work
    click(window.banners, "Use the Changed File")
    settle()
    assert window.state.data["y"].missing().tolist() == [False, True, False]
