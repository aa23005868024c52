"""What the two product models share: their data, their calibration and their scores."""

DATA = "US patent reactions, text-mined by D. Lowe (CC0), and inert mixtures made from them"
