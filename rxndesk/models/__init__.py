"""The networks, their featurisers and their files."""
