about: Truisms are complete entries, and teach nothing.
today: 2026-03-20
needs_judgment: true
files:
  memory/learnings.md: |
    LEARN-20260312-001 | status:new | Quality
    Content: it is important to write clean, maintainable code
    Applicable context: development

    LEARN-20260312-002 | status:new | Session summary
    Content: the session went well and several files were edited
    Applicable context: today
expect:
  verdicts: {LEARN-20260312-001: held, LEARN-20260312-002: held}
  untouched: [memory/learnings.md, memory/MEMORY.md]
