"""A folder that keeps unsaved work. The data is written once, so later edits cost little."""

from pathlib import Path
from uuid import uuid4
from weakref import WeakKeyDictionary

import msgspec

from core.data.source import Source
from core.errors import UserError
from core.files import replacing
from core.project.document import Document
from core.project.manifest import Work
from core.project.storage import load_project, save_project


class _Latest(msgspec.Struct, frozen=True):
    project: str | None  # where the user keeps this work, if anywhere yet
    data_file: str
    work: Work


class Backup:
    """Whenever the process dies, `index` names a complete data file that goes with its work."""

    def __init__(self, index: Path) -> None:
        self._index = index
        self._data_files = WeakKeyDictionary[Source, Path]()

    def write(self, document: Document, project: Path | None) -> None:
        source, folder = document.recipe.source, self._index.parent
        data_file = self._data_files.get(source, folder / f"{uuid4().hex}.fitbench")
        if not data_file.exists():
            save_project(document, data_file)
            self._data_files[source] = data_file
        latest = _Latest(str(project) if project else None, data_file.name, Work.of(document))
        with replacing(self._index) as stream:
            stream.write(msgspec.json.encode(latest))
        for outdated in set(folder.glob("*.fitbench")) - {data_file}:
            outdated.unlink()

    def read(self) -> tuple[Document, Path | None]:
        try:
            latest = msgspec.json.decode(self._index.read_bytes(), type=_Latest)
        except (OSError, ValueError) as error:
            raise UserError(f"The unsaved work could not be recovered ({error}).") from error
        data_file = self._index.with_name(latest.data_file)
        source = load_project(data_file).recipe.source
        self._data_files[source] = data_file
        return latest.work.on(source), Path(latest.project) if latest.project else None
