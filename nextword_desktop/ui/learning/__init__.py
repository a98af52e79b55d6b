"""What the user sees of learning."""
