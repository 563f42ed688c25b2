about: An error with no solution is skipped, with that reason.
today: 2026-03-20
files:
  memory/errors.md: |
    ERR-20260306-001 | status:new | Checkout returns 500
    Root cause: the tax service times out
    Solution: TBD - needs investigation
expect:
  verdicts: {ERR-20260306-001: incomplete}
  report: ['not met\): 1 entries', 'ERR-20260306-001.*no solution']
  untouched: [memory/errors.md, memory/MEMORY.md, config/CLAUDE.md]
