"""The Plates workspace."""
