"""Wording and tables that several analyses share."""
