"""Causal diagrams: editing them, and what follows from their arrows."""
