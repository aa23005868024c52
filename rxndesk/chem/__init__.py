"""Reactions, reagents, shingles and pictures. Needs neither torch nor Qt."""
