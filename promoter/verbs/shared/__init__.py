"""What several verbs have in common: options, and the shapes of their results."""
