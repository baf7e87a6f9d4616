import os

import pytest

from core.child import ChildFailed, run_child


def program(folder, text):
    (path := folder / "program.py").write_text(f"import os, sys\n{text}")
    return path


def test_much_goes_both_ways_without_either_side_waiting_for_ever(tmp_path):
    echo = "for line in sys.stdin.buffer: sys.stdout.buffer.write(line); print(1, file=sys.stderr)"
    lines = [b"%d\n" % n for n in range(60_000)]
    assert run_child(program(tmp_path, echo), fed=lines) == b"".join(lines)


def test_a_failure_gives_its_last_words(tmp_path):
    with pytest.raises(ChildFailed, match=r"^ValueError: too late$"):
        run_child(
            program(tmp_path, "raise ValueError(sys.argv[1])"), "too late", fed=[b"x" * 10**6]
        )


def test_a_mistake_while_feeding_ends_the_child(tmp_path):
    def fed():
        yield os.linesep.encode()
        raise KeyError

    with pytest.raises(KeyError):
        run_child(program(tmp_path, "import time; time.sleep(600)"), fed=fed())
