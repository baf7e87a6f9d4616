"""Numerical routines: arrays in, small records out."""
