import pytest

from core.analyses.comparison.movement import Move, _verdict


@pytest.mark.parametrize(
    ("after", "clear", "words"),
    [
        (156, True, "shrinks by 80%"),
        (-158, False, "crosses zero"),
        (-158, True, "changes direction"),
    ],
)
def test_an_estimate_that_passes_zero_is_not_said_to_shrink(after, clear, words):
    move = Move(None, None, "rank", 780, after, (after - 780) / 780, True, clear)
    assert _verdict(move, "").startswith(words)
