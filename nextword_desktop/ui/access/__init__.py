"""Writing without a physical keyboard: the on-screen keyboard and dwelling."""
