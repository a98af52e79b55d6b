"""The compact n-gram file: its format, writing it, mapping it and querying it."""
