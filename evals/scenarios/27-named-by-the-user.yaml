about: The user sends a modest entry to CLAUDE.md, and it goes there.
today: 2026-03-20
command: /promote-memory --global LEARN-20260319-001
files:
  memory/learnings.md: |
    LEARN-20260319-001 | status:new | Tone
    Content: keep answers short
    Applicable context: chat
expect:
  verdicts: {LEARN-20260319-001: global}
  untouched: [memory/MEMORY.md]
