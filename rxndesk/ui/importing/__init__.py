"""The Import workspace."""
