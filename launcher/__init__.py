"""Starts promoter from the plugin folder, with dependencies that it installs for itself."""
