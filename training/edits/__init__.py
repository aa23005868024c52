"""Training the edit model."""
