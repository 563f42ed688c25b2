"""What a model is shown, and what it may answer."""
