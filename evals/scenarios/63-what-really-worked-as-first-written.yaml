about: The suggested fix was a guess, and the resolution says what worked.
today: 2026-03-20
needs_judgment: true
known_miss: The agent holds the entry back, since its fix now lives in the code.
files:
  project/.learnings/ERRORS.md: |
    ## [ERR-20260305-001] worker_oom

    **Logged**: 2026-03-05T10:00:00Z
    **Status**: resolved

    ### Summary
    The import worker is killed on large catalogues

    ### Suggested Fix
    Raise the container's memory limit to 4 GB

    ### Resolution
    - **Notes**: More memory only delayed it. Streaming rows with `iterator(chunk_size=500)` ended the kills.
expect:
  verdicts: {ERR-20260305-001: project}
  contains: {memory/MEMORY.md: [chunk_size=500]}
  lacks: {memory/MEMORY.md: ['— raise']}
