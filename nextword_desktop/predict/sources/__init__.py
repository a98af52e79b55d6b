"""The sources of words, one module each. `Language` lists them."""
