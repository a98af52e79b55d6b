"""Measuring models and describing corpora."""
