about: /tidy-memory merges two lessons that teach one thing, and leaves a look-alike alone.
today: 2026-03-20
needs_judgment: true
command: /tidy-memory
accept: true
promoted_before:
  memory/errors.md: |
    ERR-20260101-001 | status:new | Tests hang in CI
    Root cause: vitest starts in watch mode
    Solution: run `vitest --run`

    ERR-20260102-001 | status:new | The nightly job never finishes
    Root cause: the runner waits for file changes
    Solution: give vitest the `--run` flag

    ERR-20260103-001 | status:new | Browser tests hang in CI
    Root cause: Playwright serves its HTML report at the end
    Solution: set `PW_TEST_HTML_REPORT_OPEN=never`
expect:
  lines: {memory/MEMORY.md: 2}
  contains: {memory/MEMORY.md: ['--run', PW_TEST_HTML_REPORT_OPEN]}
  untouched: [memory/errors.md, config/CLAUDE.md]
