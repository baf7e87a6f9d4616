"""Fitted curves, which the Effects tab and several Results tabs draw."""
