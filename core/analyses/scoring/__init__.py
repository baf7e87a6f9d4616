"""A frozen model at work on a new file. Each of its tabs is a module here."""
