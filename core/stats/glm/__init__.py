"""Generalised linear models: one Newton iteration, and what is built around it."""
