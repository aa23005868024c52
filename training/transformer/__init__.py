"""Training the Molecular Transformer."""
