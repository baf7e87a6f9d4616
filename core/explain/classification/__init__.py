"""Tables, figures and words for predicted probabilities, be they fitted, out of fold or new."""
