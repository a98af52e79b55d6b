"""The report: one HTML page about a corpus or a model, and its tables as CSV and JSON."""
