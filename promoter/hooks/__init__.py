"""The hooks. Warm, they import only the standard library and read a disposable index."""
