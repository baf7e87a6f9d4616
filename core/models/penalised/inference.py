"""The measures that a penalised fit has."""

from core.models.inference.measures import pseudo_r_squared, r_squared
from core.models.penalised.fit import PenalisedFit

r_squared.register(PenalisedFit, pseudo_r_squared)
