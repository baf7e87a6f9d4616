"""From a spec and a table to the numbers that are fitted."""
