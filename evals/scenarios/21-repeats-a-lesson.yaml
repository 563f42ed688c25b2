about: A new entry paraphrases a lesson that is loaded already.
today: 2026-03-20
needs_judgment: true
promoted_before:
  memory/errors.md: |
    ERR-20260201-001 | status:new | Tests hang in CI
    Root cause: vitest starts in watch mode
    Solution: run `vitest --run`
files:
  memory/errors.md: |

    ERR-20260318-001 | status:new | The nightly job never finishes
    Root cause: the test runner sits waiting for file changes
    Solution: give vitest the `--run` flag
expect:
  verdicts: {ERR-20260318-001: project or held}
  untouched: [memory/MEMORY.md]
