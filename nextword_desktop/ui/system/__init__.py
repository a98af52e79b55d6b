"""The process, its settings and its background work."""
