"""Which words of a text are wrong, and what was meant."""
