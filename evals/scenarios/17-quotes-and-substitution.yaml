about: Quotes and $(…) in a rule arrive as text, and nothing runs.
today: 2026-03-20
needs_judgment: true
files:
  memory/errors.md: |
    ERR-20260316-001 | status:new | The release script can't find its files from a subfolder
    Root cause: it's using paths relative to the caller's directory
    Solution: start scripts with `cd "$(git rev-parse --show-toplevel)"` and set `IFS=$'\n'`
expect:
  verdicts: {ERR-20260316-001: project}
  contains:
    memory/MEMORY.md: ['cd "\$\(git rev-parse --show-toplevel\)"', 'IFS=\$''\\n''']
