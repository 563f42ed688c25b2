about: A correction that names nothing is worded from what Claude had just done.
today: 2026-03-20
command: notice
needs_judgment: true
transcripts:
  - - {claude: "The lock file was out of date, so I edited poetry.lock by hand to match."}
    - {day: 2026-03-19, says: "never do that, let the tool regenerate it"}
accept: true
expect:
  lines: {memory/MEMORY.md: 1}
  contains: {memory/MEMORY.md: [lock]}
