"""Ways of writing without a keyboard, apart from any window: layouts and scanning."""
