"""What counts as the user's own writing, and the store of what is learned from it."""
