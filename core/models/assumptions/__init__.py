"""Measures of how far a fit departs from its assumptions, each with a size and a p-value."""
