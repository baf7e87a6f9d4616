"""Timing ourselves beside the peers. A benchmark is a module here whose `run()` yields results."""

import gc
import os
import shutil
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from threadpoolctl import threadpool_limits


@dataclass(frozen=True)
class Race:
    """Seconds for the same work. A target of 3 is three times faster; 0.5 is within twice."""

    work: str
    ours: float
    peers: Mapping[str, float | None]  # None for a peer that is not installed
    target: float

    @property
    def timed(self):
        return sorted((seconds, peer) for peer, seconds in self.peers.items() if seconds)

    @property
    def met(self):
        return self.timed[0][0] / self.ours >= self.target if self.timed else None

    def cells(self):
        peers = [f"{peer} {seconds:.3g} s" for seconds, peer in self.timed]
        absent = [f"{peer} not run" for peer, seconds in self.peers.items() if not seconds]
        ratio = f"{self.timed[0][0] / self.ours:.2f}x" if peers else ""
        fastest, others = "".join(peers[:1]), ", ".join(peers[1:] + absent)
        return [self.work, f"{self.ours:.3g} s", fastest, ratio, f"{self.target:g}x", others]


@dataclass(frozen=True)
class Limit:
    """A measurement that must stay at or below a bound."""

    work: str
    ours: float
    bound: float
    unit: str = "s"

    @property
    def met(self):
        return self.ours <= self.bound

    def cells(self):
        return [
            self.work,
            f"{self.ours:.3g} {self.unit}",
            "",
            "",
            f"{self.bound:g} {self.unit}",
            "",
        ]


Result = Race | Limit


def best_of(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest time, which other load on the machine has disturbed least."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peer_seconds(work: Callable[[], object], repeats: int = 3) -> float | None:
    """For a Python peer that `work` imports, and which may not be installed.

    Our own fits hold BLAS to one thread for the whole process. A peer is timed both so and with
    every core, since either may be quicker for it.
    """

    def with_threads(count):
        with threadpool_limits(count, user_api="blas"):
            return best_of(work, repeats)

    try:
        return min(map(with_threads, (os.cpu_count(), 1)))
    except ModuleNotFoundError:
        return None


def peak_megabytes(work: Callable[[], object]) -> float:
    """The most that Python and numpy held at once, beyond what they held before."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def r_seconds(setup: str, work: str, repeats: int = 3, packages=()) -> float | None:
    """Times `work` after `setup`, in the first Rscript on the PATH that has the packages."""
    script = f"""
        for (p in strsplit("{" ".join(packages)}", " ")[[1]])
            if (!suppressMessages(require(p, character.only = TRUE, quietly = TRUE))) quit()
        {setup}
        for (timing in 1:{repeats})
            cat("\\nseconds", system.time({{ {work} }})[["elapsed"]], "\\n")
    """
    programs = dict.fromkeys(shutil.which("Rscript", path=each) for each in os.get_exec_path())
    timings = (_script_seconds([program], script) for program in programs if program)
    return next(filter(None, timings), None)


def gretl_seconds(setup: str, work: str, repeats: int = 3) -> float | None:
    timed = f'set stopwatch\n{work}\nprintf "\\nseconds %g\\n", $stopwatch\n'
    script = f"set verbose off\n{setup}\n{timed * repeats}"
    return _script_seconds(["gretlcli", "-b"], script) if shutil.which("gretlcli") else None


def _script_seconds(command, script):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "script.inp")
        path.write_text(script, encoding="utf-8")
        done = subprocess.run([*command, path], capture_output=True, text=True, cwd=folder)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    lines = [line for line in done.stdout.splitlines() if line.startswith("seconds ")]
    return min((float(line.split()[1]) for line in lines), default=None)


def table(results: list[Result]) -> str:
    """In Markdown, ready for docs/performance.md."""
    verdicts = {True: "yes", False: "NO", None: "no peer"}
    rows = [["Work", "Fitbench", "Fastest peer", "Ratio", "Target", "Other peers", "Met"]]
    rows += [[*result.cells(), verdicts[result.met]] for result in results]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
