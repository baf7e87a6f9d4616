"""Saving and opening a project: a zip of one JSON file and one Parquet file."""

import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import msgspec
import pyarrow as pa

from core.data.reading.limits import Unreadable
from core.errors import UserError
from core.files import replacing
from core.project.document import Document
from core.project.manifest import FORMAT, VERSION, Header, Manifest, Showing, StoredSource, Work
from core.project.parquet import read_cells, write_cells
from core.project.upgrading import upgraded
from core.version import VERSION as PROGRAM_VERSION

MANIFEST, CELLS = "project.json", "data.parquet"
MOST_UNPACKED_BYTES = {MANIFEST: 2**30, CELLS: 2**35}
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, pa.ArrowException)


def save_project(document: Document, path: Path, showing: Showing | None = None) -> None:
    source = document.recipe.source
    manifest = Manifest(
        FORMAT,
        VERSION,
        PROGRAM_VERSION,
        StoredSource.of(source),
        Work.of(document),
        showing or Showing(),
    )
    with replacing(path) as stream, ZipFile(stream, "w") as archive:
        archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest), indent=1))
        with archive.open(CELLS, "w", force_zip64=True) as member:
            write_cells(source.data, member)


def load_project(path: Path) -> Document:
    return open_project(path)[0]


def open_project(path: Path) -> tuple[Document, Showing]:
    try:
        with ZipFile(path) as archive:
            manifest = _manifest(_unpacked(archive, MANIFEST), path)
            data = read_cells(_unpacked(archive, CELLS), manifest.source.columns)
    except MemoryError:  # pyarrow's is an ArrowException too, but the file is not to blame
        raise
    except Unreadable as error:
        raise UserError(f"“{path.name}” {error.message}") from error
    except OSError as error:
        raise UserError(f"“{path.name}” could not be opened: {error.strerror or error}.") from error
    except _DAMAGE as error:
        raise UserError(
            f"“{path.name}” is damaged or is not a Fitbench project ({error}). "
            "Open an earlier copy of it, or the data file it was made from."
        ) from error
    return manifest.work.on(manifest.source.restored(data)), manifest.showing


def _unpacked(archive: ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        raise ValueError(f"it has no {name}")
    if archive.getinfo(name).file_size > MOST_UNPACKED_BYTES[name]:
        raise ValueError(f"its {name} is larger than {MOST_UNPACKED_BYTES[name] >> 30} GB")
    return archive.read(name)


def _manifest(content: bytes, path: Path) -> Manifest:
    header = msgspec.json.decode(content, type=Header)
    if header.format != FORMAT:
        raise ValueError(f"its format is “{header.format}”")
    if header.version > VERSION:
        raise UserError(
            f"“{path.name}” was saved by a newer Fitbench (project format {header.version}; "
            f"this one reads up to {VERSION}). Update Fitbench to open it."
        )
    manifest = msgspec.json.decode(content, type=Manifest)
    if len({entry.id for entry in manifest.work.analyses}) < len(manifest.work.analyses):
        raise ValueError("two of its analyses have the same id")
    return upgraded(manifest)
