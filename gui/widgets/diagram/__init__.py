"""The canvas on which a causal diagram is drawn."""
