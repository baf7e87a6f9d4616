"""Standard errors, limits, tests and measures of fit."""
