"""Figures on screen: drawn, zoomed, and linked to the selection."""
