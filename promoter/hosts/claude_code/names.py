"""What Claude Code calls its files and tools, and how a user changes its settings."""

CONFIG_FOLDER = ".claude"
MEMORY_FILE = "MEMORY.md"
HISTORY_FILE = "history.jsonl"
USER_FILE = "CLAUDE.md"
USER_FILE_IN_FULL = f"~/{CONFIG_FOLDER}/{USER_FILE}"
TEAM_FILE = f"{CONFIG_FOLDER}/rules/lessons.md"
SHELL_TOOLS = ("Bash", "PowerShell")
# The type of note in which Claude keeps a correction.
FEEDBACK = "feedback"
# Claude puts one of these at the start of a note's file name.
NOTE_TYPES = (FEEDBACK, "project", "reference", "user")
# Matches the start of a path that lies in a worktree which the host made.
WORKTREE_PATTERN = r".*[/\\]\.claude[/\\]worktrees[/\\][^/\\]+(?=[/\\])"

SANDBOX_HINT = (
    'Under Claude Code\'s Bash sandbox, add "promote-memory *" to sandbox.excludedCommands in '
    "your settings."
)
MEMORY_ON_HINT = (
    "remove autoMemoryEnabled from your settings; unset CLAUDE_CODE_DISABLE_AUTO_MEMORY"
)
NOT_LOADED_HINT = "check the settings files, and flags such as --settings and --setting-sources"
SHARED_MEMORY_HINT = (
    "rename one of the two folders, so that they differ in an ASCII letter or digit"
)
SLASH_COMMAND = "/promote-memory"
HOST_NAME = "Claude Code"
