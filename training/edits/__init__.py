"""Training and scoring the edit model."""
