"""The window. Widgets only translate between Qt and the other layers."""
