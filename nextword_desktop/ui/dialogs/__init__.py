"""Questions, preferences and help, each in a window of its own."""
