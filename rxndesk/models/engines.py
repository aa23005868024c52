"""The product models that can be chosen. Each is a shipped model's name, and its file's kind."""

TRANSFORMER = "transformer"
ENGINES = ("edits", TRANSFORMER)
