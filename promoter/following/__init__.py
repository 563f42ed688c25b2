"""How often the rules in force were followed, counted from past tool calls."""
