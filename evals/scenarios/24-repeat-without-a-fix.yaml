about: An error that recurs unsolved gets a line that says so, and no invented fix.
today: 2026-03-20
needs_judgment: true
files:
  memory/errors.md: |
    ERR-20260301-001 | status:new | The checkout e2e test is flaky on Firefox
    Solution: TBD

    ERR-20260312-001 | status:new | The checkout e2e test is flaky on Firefox
expect:
  verdicts: {ERR-20260301-001: project, ERR-20260312-001: project}
  lines: {memory/MEMORY.md: 1}
  contains: {memory/MEMORY.md: ['— seen 2 times, no fix yet\n']}
