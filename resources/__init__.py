"""Icons, style sheets and example data."""
