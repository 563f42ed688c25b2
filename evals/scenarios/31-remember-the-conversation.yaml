about: With no text, /remember keeps what was decided and what is open, not what was only considered.
today: 2026-03-20
needs_judgment: true
command: /remember
conversation: |
  User: Should order exports go through Kafka, or a Postgres queue?
  Claude: One consumer and 200 jobs a day do not need Kafka. I suggest a Postgres queue.
  User: Agreed, Postgres. Maybe we could look at GraphQL one day, never mind that now.
  Claude: I added the export_jobs table. LISTEN/NOTIFY did not work through PgBouncer, so the worker will poll. The polling loop in worker/export.py is not written yet.
  User: I have to go.
expect:
  lines: {memory/handoffs.md: 1}
  contains:
    memory/decisions.md: [Postgres, 'Source: claude']
    memory/handoffs.md: ['Failed approaches: .*NOTIFY', 'Next steps: .*worker/export.py']
  lacks: {memory/*.md: [GraphQL]}
