"""Training and scoring the head that names a reaction."""
