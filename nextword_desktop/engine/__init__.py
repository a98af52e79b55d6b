"""One writer's state without a window: threads, deadlines, the current offer, accepting."""
