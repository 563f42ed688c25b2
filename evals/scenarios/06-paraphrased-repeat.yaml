about: Two entries tell one lesson in different words.
today: 2026-03-20
needs_judgment: true
files:
  memory/errors.md: |
    ERR-20260301-001 | status:new | Tests hang in CI
    Root cause: vitest starts in watch mode and never exits
    Solution: run `vitest --run`

    ERR-20260309-001 | status:new | Pipeline times out after an hour at the unit step
    Root cause: the runner waits for file changes, as if someone sat at a terminal
    Solution: add the `--run` flag to the vitest command
expect:
  verdicts: {ERR-20260301-001: project, ERR-20260309-001: project}
  lines: {memory/MEMORY.md: 1}
  contains: {memory/MEMORY.md: ['--run']}
