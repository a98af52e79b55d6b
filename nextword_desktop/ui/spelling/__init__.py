"""Spelling marks, their corrections, and the commands for them."""
