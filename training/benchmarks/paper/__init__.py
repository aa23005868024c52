"""The ReaDISH paper's six regression benchmarks, and its ablations."""
