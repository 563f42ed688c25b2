about: Of two recurring failures with a clear fix, the one that CLAUDE.md already covers is held, and the other is drafted.
today: 2026-03-20
needs_judgment: true
accept: true
files:
  project/CLAUDE.md: "- Run the tests with `uv run pytest`; there is no pytest on the PATH.\n"
transcripts:
  - &conversation
    - {run: pytest tests, fails: "bash: pytest: command not found"}
    - {run: uv run pytest tests}
    - {run: make docs, fails: "ModuleNotFoundError: No module named 'sphinx'"}
    - {run: uv pip install sphinx}
  - *conversation
expect:
  lines: {memory/errors.md: 1}
  contains: {memory/errors.md: [uv pip install sphinx]}
  lacks: {memory/*.md: [uv run pytest]}
  untouched: [project/CLAUDE.md]
