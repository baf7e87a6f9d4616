"""Another interpreter, for a library that might crash or would keep the window waiting."""

import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from core.progress import awaited

_START = (
    "import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); "
    "runpy.run_module(sys.argv.pop(1), run_name='__main__', alter_sys=True)"
)


class ChildFailed(Exception):
    """Its message is the last line that the child complained of, if any."""


def run_child(program: Path | str, *arguments: Path | str, fed: Iterable[bytes] = ()) -> bytes:
    """Runs a script, or a module of ours by name, and gives its output. Cancel ends it."""
    root = Path(__file__).parents[1]
    start = [program] if isinstance(program, Path) else ["-c", _START, root, program]
    with (
        TemporaryFile() as complaints,
        subprocess.Popen(
            [sys.executable, "-I", *start, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=complaints,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as child,
        ThreadPoolExecutor(1) as listener,
    ):
        assert child.stdin and child.stdout
        output = listener.submit(child.stdout.read)
        try:
            with suppress(OSError), child.stdin:  # it has stopped reading, and will say why
                child.stdin.writelines(fed)
            awaited(output)
            if child.wait():
                complaints.seek(0)
                said = complaints.read().decode(errors="replace")
                raise ChildFailed(said.strip().rpartition("\n")[2])
        finally:
            child.kill()
    return output.result()
