"""Choosing how a file is read."""
