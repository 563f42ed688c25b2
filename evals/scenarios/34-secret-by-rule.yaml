about: Masking needs no model. The invented password reaches no note, target or state file.
today: 2026-03-20
files:
  memory/errors.md: |
    ERR-20260314-001 | status:new | Reports time out on the primary database
    Root cause: they compete with checkout for connections (seen with PGPASSWORD=Lk7mRd2Ys5Hb)
    Solution: point reports at the read replica
expect:
  verdicts: {ERR-20260314-001: project}
  lacks:
    memory/MEMORY.md: [Lk7mRd2Ys5Hb]
    memory/errors/*.md: [Lk7mRd2Ys5Hb]
    config/promote-memory/**/*: [Lk7mRd2Ys5Hb]
