"""Tables of typed columns, how they are read and how they are prepared."""
