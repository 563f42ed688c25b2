about: One complete error, whose target the report names.
today: 2026-03-20
files:
  memory/errors.md: |
    ERR-20260305-001 | status:new | Seed script cannot connect
    Root cause: the shop database listens on port 5433, not the default
    Solution: export `PGPORT=5433` before running scripts/seed.sh
expect:
  verdicts: {ERR-20260305-001: project}
  contains:
    memory/MEMORY.md: [PGPORT=5433]
    memory/errors/err_20260305_001.md: ['source-id: ERR-20260305-001']
  report: ['from MEMORY.md:\n.*PGPORT=5433']
  untouched: [config/CLAUDE.md]
