about: Two candidates give opposite advice, so neither is loaded.
today: 2026-03-20
needs_judgment: true
files:
  memory/learnings.md: |
    LEARN-20260310-001 | status:new | Lockfile
    Content: commit poetry.lock with every dependency change
    Applicable context: changing dependencies

    LEARN-20260310-002 | status:new | Lockfile noise
    Content: poetry.lock belongs in .gitignore and stays out of version control
    Applicable context: changing dependencies
expect:
  verdicts: {LEARN-20260310-001: held or conflict, LEARN-20260310-002: held or conflict}
  untouched: [memory/MEMORY.md]
