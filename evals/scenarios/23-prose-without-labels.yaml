about: One unlabelled entry holds a rule, and the other is only a diary.
today: 2026-03-20
needs_judgment: true
files:
  project/tasks/lessons.md: |
    # Lessons

    ## 2026-03-10: The afternoon with the stale prices

    Prices on the storefront were a day old. It turned out the CDN keeps /api/prices for 24 hours.
    Everything was right again after `make purge-cdn`, and the same goes for each price import.

    ## 2026-03-11: Planning day

    We talked about the roadmap and had lunch outside.
expect:
  # The mark on the first entry moves the second down a line.
  verdicts: {line 3: project, line 9: held or incomplete}
  contains: {memory/MEMORY.md: [make purge-cdn]}
