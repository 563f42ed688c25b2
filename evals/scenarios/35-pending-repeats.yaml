about: Two pending errors report one problem in other words, so it has happened twice. A third only looks like them.
today: 2026-03-20
needs_judgment: true
files:
  memory/errors.md: |
    ERR-20260310-001 | status:pending | The seed script hangs on a fresh database
    Root cause: it waits for a lock that the dev server holds
    Solution: stop the dev server before `make seed`

    ERR-20260318-001 | status:pending | make seed never returns
    Root cause: the running dev server keeps the database locked
    Solution: shut the server down first

    ERR-20260319-001 | status:pending | The seed script fails on a fresh database
    Root cause: the pgcrypto extension is missing
expect:
  verdicts: {ERR-20260310-001: project, ERR-20260318-001: project, ERR-20260319-001: incomplete}
  lines: {memory/MEMORY.md: 1}
