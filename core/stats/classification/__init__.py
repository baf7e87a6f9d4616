"""How well probabilities foretell a yes-or-no outcome, wherever they came from."""
