"""One file a verb. `table` lists them, and `door` is the one way to call them."""
