"""What every result is made of, and how its numbers are written."""
