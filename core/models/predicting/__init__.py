"""What a fit says of other rows and of chosen values: predictions and effects."""
