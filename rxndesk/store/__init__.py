"""The SQLite log and its migrations."""
