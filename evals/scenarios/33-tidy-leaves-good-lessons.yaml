about: Sound lessons about this project give /tidy-memory nothing to do.
today: 2026-03-20
needs_judgment: true
command: /tidy-memory
accept: true
promoted_before:
  memory/learnings.md: |
    LEARN-20250101-001 | status:new
    Content: Read stock from the `inventory_live` view, never from the `inventory` table.
    Applicable context: Availability queries

    LEARN-20250102-001 | status:new
    Content: Run `make purge-cdn` after every price import.
    Applicable context: Price imports
expect:
  untouched: [memory/MEMORY.md, config/CLAUDE.md]
