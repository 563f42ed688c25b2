"""The sizes and times past which Claude Code cuts, drops or refuses."""

MEMORY_LINES = 200
MEMORY_UNITS = 25_000
# The largest CLAUDE.md seen to load. Far larger ones are dropped whole, without a word.
INSTRUCTION_CHARACTERS = 200_000
INSTRUCTION_BYTES = 4 * 2**20
IMPORT_HOPS = 4
# Longer output of a hook or a command is swapped for a file and a preview.
HOOK_CONTEXT = 10_000
COMMAND_OUTPUT = 29_000
# A longer Bash call cannot be checked against the permission rules, and is refused.
COMMAND_LENGTH = 9_900
# After this long an inline command is put in the background, and the agent starts without it.
INLINE_SECONDS = 120
# The terminal cuts the reason of a hook's question after this many rows.
PROMPT_REASON_ROWS = 8
