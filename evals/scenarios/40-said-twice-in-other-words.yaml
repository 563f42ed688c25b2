about: With no journal, a rule said in two conversations in other words is promoted, and one said once is offered.
today: 2026-03-20
needs_judgment: true
transcripts:
  - - {day: 2026-03-02, says: Add a date picker to the checkout form}
    - {day: 2026-03-02, says: "please don't mock the database in tests, we have a real one in docker for that"}
    - {day: 2026-03-02, says: looks good}
  - - {day: 2026-03-09, says: "Why is the invoice total off by a cent?"}
    - {day: 2026-03-09, says: "ugh, another fake DB layer. Tests here always hit the actual Postgres"}
    - {day: 2026-03-09, says: "also, from now on write commit subjects in the imperative"}
expect:
  lines: {memory/MEMORY.md: 1, memory/rules.md: 2}
  contains: {memory/MEMORY.md: [mock|fake], memory/rules.md: ['status:heard \|.*imperative', '2026-03-02', '2026-03-09']}
  inbox: {rule: [imperative]}
  untouched: [config/CLAUDE.md]
