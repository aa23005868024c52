"""Quick adaptation: a Gaussian process on top of a ReaDISH network, fitted in seconds."""
