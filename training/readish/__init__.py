"""Pre-training ReaDISH, and the examples that all its heads learn from."""
