"""Small widgets and colours that every part of the window uses."""
