"""The one Predictor that the window, the command line and scripts all call."""
