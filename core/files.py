"""Naming files, and writing one without ever leaving half of it."""

import errno
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from core.errors import UserError

PROJECT_SUFFIX = ".fitbench"

_NO_ROOM = "the disk is full. Free some space, or choose another place."
_NOT_ALLOWED = (
    "it is open in another program, or it or its folder is read-only. "
    "Close it there, or choose another name or folder."
)
_NO_FOLDER = "its folder does not exist. Choose another folder."
_CAUSES = {
    errno.ENOSPC: _NO_ROOM,
    errno.EDQUOT: _NO_ROOM,
    errno.EACCES: _NOT_ALLOWED,
    errno.EPERM: _NOT_ALLOWED,
    errno.EBUSY: _NOT_ALLOWED,
    errno.EROFS: "its folder is read-only. Choose another folder.",
    errno.ENOENT: _NO_FOLDER,
    errno.ENOTDIR: _NO_FOLDER,
    errno.EISDIR: "a folder has that name. Choose another name.",
}


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` once it is complete and on the disk."""
    target = Path(os.path.realpath(path))  # a link keeps pointing at the file
    draft = target.parent / f".fitbench-{os.urandom(6).hex()}.tmp"
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "read-only")  # renaming over it would succeed
        with draft.open("x+b") as stream:
            with suppress(OSError):  # no earlier file, or a disk without permissions
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0, f"{error.strerror or error}. Try another place.")
        raise UserError(f"“{path.name}” could not be written: {cause}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False


def as_file_name(title: str) -> str:
    """As much of a title as every system allows in a file's name."""
    return " ".join(re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", title).split())[:80].strip(". ")


def legible(name: str) -> str:
    """A file's name may hold bytes that are no text, which no project or report could store."""
    return name.encode(errors="replace").decode()
