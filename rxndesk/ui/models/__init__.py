"""The Models workspace, with the fine-tune wizard."""
