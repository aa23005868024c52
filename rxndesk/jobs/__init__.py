"""Whole jobs that the window and the command line share. They know no Qt."""
