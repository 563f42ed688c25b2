"""Text, whoever wrote it: encodings, secrets, words, and making it inert. Pure."""
