about: A run gives its new lesson a watch, which spares the spelling that the lesson asks for.
today: 2026-03-20
needs_judgment: true
files:
  memory/learnings.md: |
    LEARN-20260301-001 | status:new | Running the tests
    Content: always run the tests with `uv run pytest`, never with bare `pytest`, which uses the wrong Python
    Applicable context: this repository
transcripts:
  - [{run: pytest -q}, {run: uv run pytest -q}, {run: uv run pytest tests/test_cart.py}]
expect:
  verdicts: {LEARN-20260301-001: project}
  followed: {pytest: 1}
