"""Everything that needs no screen: data, models, reports and files."""
