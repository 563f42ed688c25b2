"""The one list of all that waits for the user's decision, and acting on it."""
