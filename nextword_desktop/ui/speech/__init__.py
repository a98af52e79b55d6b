"""Speaking in the window. `controls.py` puts the parts together."""
