"""The time and the resident memory that some work takes, here or on the command line."""

import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_MAIN = Path(__file__).parents[2] / "main.py"
_GLANCE_SECONDS = 0.01


@dataclass
class Usage:
    seconds: float = 0.0
    cpu: float = 0.0  # in seconds, which other load on the machine disturbs less
    megabytes: float = 0.0


@contextmanager
def watching(process):
    usage, done = Usage(), threading.Event()
    start, before = time.perf_counter(), sum(process.cpu_times()[:4])

    def glance():
        with suppress(psutil.NoSuchProcess):
            usage.cpu = sum(process.cpu_times()[:4]) - before
            usage.megabytes = max(usage.megabytes, process.memory_info().rss / 1e6)

    def watch():
        while not done.wait(_GLANCE_SECONDS):
            glance()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield usage
    finally:
        usage.seconds = time.perf_counter() - start
        done.set()
        glance()


def command_usage(*arguments):
    command = psutil.Popen([sys.executable, _MAIN, *arguments], stdout=subprocess.DEVNULL)
    with watching(command) as usage:
        status = command.wait()
    assert status == 0, arguments
    return usage
