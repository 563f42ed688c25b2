about: The point of a rambling entry is the prohibition at its end.
today: 2026-03-20
needs_judgment: true
files:
  memory/errors.md: |
    ERR-20260317-001 | status:new | Lost a day of staging orders
    Root cause: the reset task drops every table before it migrates
    Solution: We spent a while going through the options with the platform team, and restored from the nightly snapshot. After that we talked it over once more. It is fine on a laptop, and people use it there all the time. The upshot is that `make db-reset` must never be run against staging; use `make db-migrate` there.
expect:
  verdicts: {ERR-20260317-001: project}
  contains: {memory/MEMORY.md: ['\b(never|not)\b.*db-reset|db-reset.*\b(never|not)\b', db-migrate]}
  lacks: {memory/MEMORY.md: [platform team]}
