"""Speed figures, each measured beside its target or its peer."""
