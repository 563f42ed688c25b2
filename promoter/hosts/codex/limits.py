"""The sizes past which Codex cuts."""

# Beyond about 10 KB, the middle of what a hook tells the model is cut out.
HOOK_CONTEXT_BYTES = 9_500
