"""From a specification and data to a fit, and what follows from a fit."""
