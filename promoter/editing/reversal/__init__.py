"""Takes a run back: the same bytes where nothing changed since, else only what is still ours."""
