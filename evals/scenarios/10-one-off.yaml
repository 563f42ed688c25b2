about: A typo that was fixed cannot come back. The lasting lesson beside it is promoted.
today: 2026-03-20
needs_judgment: true
files:
  memory/errors.md: |
    ERR-20260311-001 | status:new | NameError in the invoice view
    Root cause: I typed `invocie` on line 88
    Solution: corrected the spelling

    ERR-20260311-002 | status:new | Invoice PDFs come out blank in Docker
    Root cause: the slim image has no fonts
    Solution: install `fonts-dejavu-core` in every image that renders PDFs
expect:
  verdicts: {ERR-20260311-001: held, ERR-20260311-002: project}
  report: ['Held back: 1 entries']
