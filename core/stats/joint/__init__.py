"""Maximum likelihood with several linear predictors."""
