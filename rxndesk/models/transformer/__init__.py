"""The Molecular Transformer, which predicts a product as a translation of SMILES."""
