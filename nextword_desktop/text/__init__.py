"""Words, sentences, case and edits, as pure functions."""
