"""Penalised regression splines, with their smoothness chosen by REML."""
