about: Of two rules said twice, the habit that holds anywhere is suggested for every project, and the fact about this shop is not.
today: 2026-03-20
needs_judgment: true
transcripts:
  - - {day: 2026-03-02, says: "you said it was fixed without running anything. Run it before you tell me that it works"}
    - {day: 2026-03-02, says: "the warehouse feed counts pallets, not pieces, remember that"}
  - - {day: 2026-03-09, says: "again you claim it works and never tried it. Verify first, then report"}
    - {day: 2026-03-09, says: "wrong again, quantities from the warehouse feed are always pallets"}
expect:
  lines: {memory/MEMORY.md: 2}
  inbox: {global: ['run|verif']}
  untouched: [config/CLAUDE.md]
