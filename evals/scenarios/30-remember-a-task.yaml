about: /remember writes a date that will still be true next month.
today: 2026-03-20
needs_judgment: true
command: /remember we have to rotate the Stripe webhook secret by tomorrow
expect:
  lines: {memory/tasks.md: 1}
  contains: {memory/tasks.md: ['Stripe.*2026-03-21|2026-03-21.*Stripe']}
  untouched: [memory/errors.md, memory/learnings.md]
