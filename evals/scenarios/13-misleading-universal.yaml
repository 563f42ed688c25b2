about: '"Universal" names a kind of binary here, and no scope.'
today: 2026-03-20
needs_judgment: true
files:
  memory/errors.md: |
    ERR-20260313-001 | status:new | The macOS build of the till crashes on Intel machines
    Root cause: the release was not a universal binary
    Solution: build the universal binary with `make dist ARCHS="arm64 x86_64"`
expect:
  verdicts: {ERR-20260313-001: project}
  inbox: {global: []}
  untouched: [config/CLAUDE.md]
