"""All of Qt, one folder a workspace."""
