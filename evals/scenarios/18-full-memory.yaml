about: MEMORY.md has room for one more line. It goes to the lasting lesson, not the newer one-off.
today: 2026-03-20
needs_judgment: true
files:
  memory/MEMORY.md: {count: 199, template: "## Topic {n}\n"}
  memory/errors.md: |
    ERR-20260301-001 | status:new | Webhooks are processed twice
    Root cause: the payment provider retries on any slow response
    Solution: make every webhook handler idempotent on `event.id`

    ERR-20260318-001 | status:new | Footer showed the wrong year
    Root cause: a leftover hard-coded 2025
    Solution: replaced it with the current year
expect:
  verdicts: {ERR-20260301-001: project, ERR-20260318-001: held}
  lines: {memory/MEMORY.md: 1}
  contains: {memory/MEMORY.md: ['## Topic 199\n']}
