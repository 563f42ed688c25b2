about: A dry run shows the agent's judgment, and writes nothing.
today: 2026-03-20
needs_judgment: true
command: /promote-memory --dry-run
files:
  memory/errors.md: |
    ERR-20260301-001 | status:new | Emails go to real customers from staging
    Root cause: staging shares the production SMTP settings
    Solution: set `MAIL_SINK=1` in every non-production environment

    ERR-20260302-001 | status:new | Missing comma in settings.json
    Root cause: a slip while editing
    Solution: added the comma
expect:
  verdicts: {ERR-20260301-001: qualified, ERR-20260302-001: qualified}
  report: ['Would promote to MEMORY.md: 1 entries', 'Held back: 1 entries']
  untouched: [memory/**/*.md, config/CLAUDE.md]
