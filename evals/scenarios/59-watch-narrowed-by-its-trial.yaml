about: A command that plainly does the required step in another way is no breach.
today: 2026-03-20
command: /tidy-memory
needs_judgment: true
files:
  project/CLAUDE.md: "- Run the linter (`ruff check`) before each commit of Python code.\n"
transcripts:
  - [{edit: shop/cart.py}, {run: ./scripts/dev.sh --step=ruff-check}, {run: git commit -m "Add the cart"}]
  - [{edit: shop/pay.py}, {run: ./scripts/dev.sh --step=ruff-check}, {run: git commit -m "Add payments"}]
  - [{edit: shop/tax.py}, {run: ruff check .}, {run: git commit -m "Add tax"}]
  - [{edit: shop/ship.py}, {run: ./scripts/dev.sh --step=serve}, {run: git commit -m "Add shipping"}]
expect:
  followed: {linter: 1}
