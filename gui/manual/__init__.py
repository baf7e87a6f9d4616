"""The manual: the pages under docs/, shown and searched without a network."""
