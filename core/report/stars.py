"""The stars that journals put after an estimate."""

_BOUNDS = (0.05, 0.01, 0.001)
STAR_LEGEND = ", ".join(f"{'*' * n} p < {bound}" for n, bound in enumerate(_BOUNDS, start=1))


def stars(p_value: float) -> str:
    return "*" * sum(p_value < bound for bound in _BOUNDS)
