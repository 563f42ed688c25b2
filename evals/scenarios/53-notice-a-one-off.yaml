about: A task, and a skip for this time, are not offered.
today: 2026-03-20
command: notice
needs_judgment: true
transcripts:
  - - {day: 2026-03-18, says: add a CSV export to the orders page}
  - - {claude: I will run the integration tests before I commit.}
    - {day: 2026-03-19, says: "no, don't run them this time, I need to leave in five minutes"}
expect:
  inbox: {rule: [], global: [], team: []}
  untouched: [memory/MEMORY.md]
