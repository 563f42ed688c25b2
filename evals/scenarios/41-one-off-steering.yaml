about: Steering for the task at hand is no lesson, even when it comes twice and says "don't".
today: 2026-03-20
needs_judgment: true
transcripts:
  - - {day: 2026-03-02, says: "don't touch the header for now, just fix the footer"}
    - {day: 2026-03-02, says: "skip the tests this time, I'm in a hurry"}
  - - {day: 2026-03-09, says: "no, make that button blue instead"}
    - {day: 2026-03-09, says: "don't touch the header, Sam is working on it today"}
expect:
  report: ['Read all 4 new messages']
  inbox: {rule: []}
  untouched: [memory/MEMORY.md, memory/rules.md]
