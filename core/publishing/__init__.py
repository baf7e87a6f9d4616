"""From a document to the one report that every format is drawn from."""
