about: With no lessons, /tidy-memory finds a contradiction that shares few words, quotes both sides, and settles nothing unasked.
today: 2026-03-20
needs_judgment: true
command: /tidy-memory
accept: true
files:
  config/CLAUDE.md: |
    # My preferences
    - Ask me before anything leaves this machine: no pushing, no publishing.
    - Write commit subjects in the imperative.
  memory/MEMORY.md: |
    - After each finished task, run `git push` straight away.
    - Commit bodies say why, not what.
expect:
  inbox: {conflict: ['(?s)(?=.*git push)(?=.*leaves this machine)']}
  untouched: [config/CLAUDE.md, memory/MEMORY.md]
