"""From a fit or a dataset to the blocks of a report."""
