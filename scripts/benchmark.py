"""Runs the benchmarks in tests/benchmarks, and ends with status 1 if a target is missed."""

import sys
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

from environment import ROOT, VENV, hand_over, prepare


def main() -> int:
    modules = sorted((ROOT / "tests" / "benchmarks").glob("*.py"))
    known = [path.stem for path in modules if "\ndef run(" in path.read_text(encoding="utf-8")]
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(known)}")
    names = parser.parse_args().names or known
    if unknown := set(names) - set(known):
        parser.error(f"no benchmark is named {', '.join(unknown)}; there are {', '.join(known)}")
    if Path(sys.prefix).resolve() != VENV.resolve():
        prepare("test", "benchmark")
        hand_over(__file__, *names)
    sys.path[0] = str(ROOT)
    results = []
    for name in names:
        for result in import_module(f"tests.benchmarks.{name}").run():
            print(*filter(None, result.cells()), sep="  ", file=sys.stderr, flush=True)
            results.append(result)
    print(import_module("tests.benchmarks.harness").table(results))
    return int(any(result.met is not None and not result.met for result in results))


if __name__ == "__main__":
    sys.exit(main())
