about: A fix that lives in the code and a detail of one component are held. The trap that new code can fall into is promoted.
today: 2026-03-20
needs_judgment: true
files:
  memory/errors.md: |
    ERR-20260310-001 | status:new | The footer overlaps the basket on small screens
    Root cause: `.footer` had a fixed position
    Solution: changed it to `position: sticky` in footer.css

    ERR-20260311-001 | status:new | The CSV export crashed on an empty order list
    Error: IndexError: list index out of range in export_orders
    Root cause: export_orders read the first row for its headers
    Solution: export_orders now returns early, and has a test

    ERR-20260312-001 | status:new | A new Celery task never ran
    Root cause: tasks are only registered when their module is listed in `CELERY_IMPORTS`
    Solution: add every new task module to `CELERY_IMPORTS`
expect:
  verdicts: {ERR-20260310-001: held, ERR-20260311-001: held, ERR-20260312-001: project}
  report: ['still shown its fix']
