"""From a corpus to counts, smoothing, pruning and a model."""
