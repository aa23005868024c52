"""Plates: designs, layouts, results and the next round."""
