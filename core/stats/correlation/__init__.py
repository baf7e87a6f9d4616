"""Correlation coefficients, their tests and limits, and the ways in which they mislead."""
