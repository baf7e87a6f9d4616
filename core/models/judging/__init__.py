"""Predictions against what really happened, overall and in subgroups."""
