"""The words that a typo may have been meant for: edit costs, sounds and candidates."""
