"""The user's work: the document, edits to it, history and storage."""
