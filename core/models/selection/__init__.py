"""Choosing among a model's terms by AIC or BIC."""
