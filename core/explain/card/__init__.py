"""The model card: filled in as plain data, so that a frozen model keeps it, and shown from that."""

from core.explain.card.filling import INTENDED_USE, card_of, threshold_of, threshold_words
from core.explain.card.keeping import shown

__all__ = ["INTENDED_USE", "card_of", "shown", "threshold_of", "threshold_words"]
