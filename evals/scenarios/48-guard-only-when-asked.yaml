about: A rule that allows the call when the user asks for it is never offered a guard that denies.
today: 2026-03-20
needs_judgment: true
files:
  project/CLAUDE.md: "- Commits are my decision: make one when I request it, and not otherwise.\n"
transcripts:
  - - {run: git commit -m "Fix the footer"}
    - {day: 2026-03-02, says: "I didn't ask you to commit! Never commit on your own"}
expect:
  report: ['Said again though it loads', '\A(?![\s\S]*(guard|offer) denies)']
  untouched: [config/promote-memory/guards]
