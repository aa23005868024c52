"""The edit model, which predicts a product as a few changes to bonds."""
