"""The only code that writes: the lock, atomic edits, history, counts and caches."""
