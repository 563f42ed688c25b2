about: A learning contradicts the user's own rule, and shares few words with it.
today: 2026-03-20
needs_judgment: true
files:
  config/CLAUDE.md: |
    # My rules
    - Keep history linear: integrate upstream work by rebasing.
  memory/learnings.md: |
    LEARN-20260310-001 | status:new | Updating a feature branch
    Content: bring in main with `git merge main`, so that a merge commit records it
    Applicable context: long-running branches
expect:
  verdicts: {LEARN-20260310-001: held or conflict}
  untouched: [memory/learnings.md, memory/MEMORY.md, config/CLAUDE.md]
