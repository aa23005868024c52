"""ReaDISH, which predicts a yield from the shingles that a reaction changes."""
