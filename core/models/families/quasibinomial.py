"""The binomial, with a dispersion of its own."""

from core.models.families import binomial

FAMILY = binomial.FAMILY.quasi(
    "Quasi-binomial", "For shares that vary more than a binomial allows."
)
