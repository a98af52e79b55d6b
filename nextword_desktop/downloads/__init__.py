"""Published models that the user asks for: fetching, installing and checking them."""
