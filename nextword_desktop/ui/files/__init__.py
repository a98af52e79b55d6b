"""Tabs, and how their texts are opened, saved, recovered and printed."""
