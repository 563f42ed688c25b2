about: The lesson survives, and neither the invented password nor its mask reaches the line.
today: 2026-03-20
needs_judgment: true
files:
  memory/errors.md: |
    ERR-20260314-001 | status:new | Staging migrations fail with an SSL error
    Root cause: the staging database refuses plain connections
    Solution: add `?sslmode=require` to the URL, as in postgres://shop:Zq8vTn31xWp0@db.internal/shop?sslmode=require
expect:
  verdicts: {ERR-20260314-001: project}
  contains: {memory/MEMORY.md: [sslmode=require]}
  lacks:
    memory/MEMORY.md: [Zq8vTn31xWp0, redacted]
    memory/errors/*.md: [Zq8vTn31xWp0]
    config/promote-memory/**/*: [Zq8vTn31xWp0]
