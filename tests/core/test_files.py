import errno
import os

import pytest

from core.errors import UserError
from core.files import as_file_name, replacing

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and permissions")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "results.csv"
    path.write_text("old")
    return path


def write(path):
    with replacing(path) as stream:
        stream.write(b"new")


def test_the_old_file_stays_until_the_new_one_is_complete(old):
    with replacing(old) as stream:
        stream.write(b"new")
        stream.flush()
        assert old.read_text() == "old"
    assert [file.read_text() for file in old.parent.iterdir()] == ["new"]


@pytest.mark.parametrize(
    ("failing", "code", "cause"),
    [
        ("fsync", errno.ENOSPC, "disk is full"),
        ("replace", errno.EACCES, "open in another program"),
        ("replace", errno.EROFS, "read-only"),
        ("fsync", errno.EIO, os.strerror(errno.EIO)),
    ],
)
def test_a_failure_names_file_and_cause_and_loses_nothing(old, monkeypatch, failing, code, cause):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, failing, fail)
    with pytest.raises(UserError, match=f"results.csv.*{cause}"):
        write(old)
    assert [file.read_text() for file in old.parent.iterdir()] == ["old"]


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anything
    with pytest.raises(UserError, match="read-only"):
        write(old)
    assert old.read_text() == "old"


def test_a_missing_folder_is_named_as_the_cause(tmp_path):
    with pytest.raises(UserError, match="folder does not exist"):
        write(tmp_path / "gone" / "results.csv")


@posix_only
def test_links_and_permissions_survive(old):
    old.chmod(0o600)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    write(link)
    assert (link.is_symlink(), old.read_text(), old.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_title_becomes_a_name_that_windows_allows():
    assert as_file_name('a/b: "c"?\n.') == "a b c"
