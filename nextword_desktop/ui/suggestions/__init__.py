"""The suggestion bar, and what joins it and the editor to the engine."""
