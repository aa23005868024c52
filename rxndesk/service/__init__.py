"""The process that does the window’s chemistry, so that the window never waits for it."""
