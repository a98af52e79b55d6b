"""Writing without a physical keyboard: the on-screen keyboard, dwelling and scanning."""
