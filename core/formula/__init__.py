"""One grammar for model formulas, computed columns and filters."""
