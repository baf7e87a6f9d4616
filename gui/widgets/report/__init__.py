"""Puts any report on screen, block by block."""
