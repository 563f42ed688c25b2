"""Checks the prompts against fixed scenarios, by what ends up in the files."""
