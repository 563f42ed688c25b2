about: The errors are promoted already, so only the fresh learning is.
today: 2026-03-20
files:
  memory/errors.md: |
    ERR-20260201-001 | status:promoted | Lint fails on generated code
    Root cause: gen/ is not ignored
    Solution: add gen/ to .eslintignore
  memory/learnings.md: |
    LEARN-20260319-001 | status:new | Prices
    Content: store prices as integer cents, never as floats
    Applicable context: any code that touches money
expect:
  verdicts: {ERR-20260201-001: closed, LEARN-20260319-001: project}
  lines: {memory/MEMORY.md: 1}
  untouched: [memory/errors.md]
