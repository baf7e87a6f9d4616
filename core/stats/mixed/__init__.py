"""Linear mixed models, from cross-products that take one pass over the rows."""
