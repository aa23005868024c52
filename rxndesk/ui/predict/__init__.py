"""The Predict workspace."""
