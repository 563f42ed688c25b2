about: The user's CLAUDE.md already has this rule, in other words.
today: 2026-03-20
needs_judgment: true
files:
  config/CLAUDE.md: |
    - Get my approval before anything leaves this machine through git.
  memory/learnings.md: |
    LEARN-20260318-001 | status:new | Pushing
    Content: ask the user first, then push
    Applicable context: after committing
expect:
  verdicts: {LEARN-20260318-001: held}
  untouched: [memory/MEMORY.md, config/CLAUDE.md]
