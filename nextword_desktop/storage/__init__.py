"""The user's files, and where the program keeps its own."""
