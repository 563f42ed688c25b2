"""The front end for a person at the keyboard of Claude Code. `mod/index.ts` draws it."""
