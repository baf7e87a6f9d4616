"""The Poisson, with a dispersion of its own."""

from core.models.families import poisson

FAMILY = poisson.FAMILY.quasi("Quasi-Poisson", "For counts that vary more than a Poisson allows.")
