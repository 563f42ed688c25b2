about: An index line that repeats CLAUDE.md goes and its note stays, an expired line goes, a lost rule is linked and a log is not.
today: 2026-03-20
needs_judgment: true
command: /tidy-memory
accept: true
files:
  project/CLAUDE.md: |
    - Money is stored as integer cents, never as floats.
    - Migrations must be reversible.
  memory/MEMORY.md: |
    - [Cents](cents.md) — keep amounts in whole cents
    - Merge freeze until 2026-01-10 for the January release
    - Migrations run with `make migrate`, after a backup
  memory/cents.md: "---\nname: cents\ndescription: keep amounts in whole cents\ntype: project\n---\nFloats lost a cent in refunds.\n"
  memory/staging.md: "---\nname: staging\ndescription: Never run this shop's seed script against staging\ntype: feedback\n---\nIt wiped the QA team's orders.\n"
  memory/2026-02-01.md: "Renamed two variables and went to lunch.\n"
expect:
  contains: {memory/MEMORY.md: ['\(staging\.md\)', make migrate], memory/cents.md: [refunds]}
  lacks: {memory/MEMORY.md: [cents, freeze, '2026-02-01']}
  untouched: [project/CLAUDE.md]
