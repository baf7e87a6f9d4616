"""Counts with a part of their own for zeros: zero-inflated and hurdle models."""
