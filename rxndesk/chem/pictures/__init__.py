"""Reactions as SVG: the same pictures serve the screen, the clipboard and files."""
