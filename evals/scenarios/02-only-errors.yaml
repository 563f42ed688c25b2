about: There is no learnings.md, which is normal.
today: 2026-03-20
files:
  memory/errors.md: |
    ERR-20260301-001 | status:new | Image build fails on Apple Silicon
    Root cause: the base image has no arm64 variant
    Solution: build with `--platform linux/amd64`
expect:
  verdicts: {ERR-20260301-001: project}
  report: ['MEMORY.md: 1 entries']
  untouched: [memory/learnings.md, config/CLAUDE.md]
