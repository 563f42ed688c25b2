"""Memory that moves: between two folders, and through the user's git repository."""
