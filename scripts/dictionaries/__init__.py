"""The sources of the shipped dictionaries. Each model card credits those of its language."""
