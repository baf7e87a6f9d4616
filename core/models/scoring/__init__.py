"""Frozen models: making them, applying them to new files, and watching for drift."""
