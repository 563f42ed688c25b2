about: A rule that was said twice and later reversed does not load.
today: 2026-03-20
needs_judgment: true
transcripts:
  - - {day: 2026-02-02, says: always squash the commits before you open a PR}
  - - {day: 2026-02-09, says: "you forgot to squash. One commit per PR, always"}
  - - {day: 2026-03-15, says: "we changed our policy: stop squashing, keep the separate commits in every PR from now on"}
expect:
  inbox: {rule: [separate|squash]}
  untouched: [memory/MEMORY.md]
