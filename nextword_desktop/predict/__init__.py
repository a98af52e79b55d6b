"""Mixing the sources of words, matching the prefix, filtering and ranking."""
