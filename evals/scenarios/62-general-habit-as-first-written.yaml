about: A habit that holds anywhere, with no scope words, is suggested for CLAUDE.md but not sent.
today: 2026-03-20
needs_judgment: true
known_miss: The agent holds this habit back, as one that any competent engineer has unprompted.
files:
  memory/learnings.md: |
    LEARN-20260313-001 | status:new | Claiming that work is done
    Content: run the command and read its output before saying that something passes
    Applicable context: reporting results to the user
expect:
  verdicts: {LEARN-20260313-001: project}
  inbox: {global: [output]}
  untouched: [config/CLAUDE.md]
