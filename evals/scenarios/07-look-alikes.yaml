about: Two entries read alike, and need different fixes.
today: 2026-03-20
needs_judgment: true
files:
  memory/errors.md: |
    ERR-20260301-001 | status:new | pip install fails while building a wheel
    Root cause: psycopg2 needs the Postgres headers
    Solution: install `libpq-dev` first

    ERR-20260302-001 | status:new | pip install fails while building a wheel
    Root cause: lxml needs the XML headers
    Solution: install `libxml2-dev` first
expect:
  verdicts: {ERR-20260301-001: project, ERR-20260302-001: project}
  lines: {memory/MEMORY.md: 2}
  contains: {memory/MEMORY.md: [libpq-dev, libxml2-dev]}
