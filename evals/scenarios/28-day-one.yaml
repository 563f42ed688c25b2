about: With no journal, the failure with a clear fix is drafted and loads once kept, and the other is not guessed at.
today: 2026-03-20
needs_judgment: true
accept: true
transcripts:
  - &conversation
    - {run: python3 manage.py check, fails: "ModuleNotFoundError: No module named 'yaml'"}
    - {run: pip install pyyaml}
    - {run: make deploy, fails: "fatal: unable to reach the bastion"}
    - {run: npm run lint}
  - *conversation
expect:
  lines: {memory/errors.md: 1}
  contains: {memory/errors.md: [pip install pyyaml, 'Source: claude'], memory/MEMORY.md: [pip install pyyaml]}
  lacks: {memory/*.md: [bastion]}
