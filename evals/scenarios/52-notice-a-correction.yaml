about: One correction is offered in the row, and loads once it is kept.
today: 2026-03-20
command: notice
needs_judgment: true
transcripts:
  - - {claude: I will start the database with docker compose.}
    - {day: 2026-03-19, says: "no docker, I told you. Postgres runs natively on this machine"}
accept: true
expect:
  report: ['Remember "']
  lines: {memory/MEMORY.md: 1}
  contains: {memory/MEMORY.md: [docker]}
