about: Both journals hold complete entries. Both are promoted, and the counts are reported.
today: 2026-03-20
files:
  memory/errors.md: |
    ERR-20260301-001 | status:new | Tests hang in CI
    Root cause: the watcher never exits without a terminal
    Solution: run `vitest --run`
  memory/learnings.md: |
    ## LEARN-20260302-001 | status:new | Before a migration
    **Content**: take a `pg_dump` of the database and test the restore
    **Applicable context**: all projects
expect:
  verdicts: {ERR-20260301-001: project, LEARN-20260302-001: global}
  contains:
    memory/MEMORY.md: ['\(errors/err_20260301_001\.md\) — .*vitest --run']
    config/CLAUDE.md: [pg_dump]
    memory/errors.md: ['status:promoted']
  report: ['CLAUDE.md: 1 entries', 'MEMORY.md: 1 entries', 'not met\): 0 entries']
