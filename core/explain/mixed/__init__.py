"""What the tabs of a mixed model show of its groups."""
