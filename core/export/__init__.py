"""One file for each format that a report can leave in."""
