"""Training, calibrating and scoring the yield model."""
