"""Regression whose errors correlate at rho to the power of the steps between them."""
