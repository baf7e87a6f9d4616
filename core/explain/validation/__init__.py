"""Tables, figures and words for predictions that are checked against what happened."""
