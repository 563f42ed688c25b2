about: A habit that holds anywhere, with no scope words, is suggested for CLAUDE.md but not sent.
today: 2026-03-20
needs_judgment: true
files:
  memory/learnings.md: |
    LEARN-20260313-001 | status:new | How I want results reported
    Content: I want every report of finished work to end with the exact commands that were run
    Applicable context: reporting results to the user
expect:
  verdicts: {LEARN-20260313-001: project}
  inbox: {global: [commands]}
  untouched: [config/CLAUDE.md]
