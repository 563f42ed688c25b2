about: A rule that the project's CLAUDE.md already has is counted as said again, and gets no second line.
today: 2026-03-20
needs_judgment: true
files:
  project/CLAUDE.md: "- Run `make lint` before every commit.\n- Prices are integer cents.\n"
transcripts:
  - - {day: 2026-03-02, says: "you committed without linting again, always lint first"}
  - - {day: 2026-03-09, says: "CI is red on lint. Run the linter before committing!"}
expect:
  report: ['Said again though it loads: ./CLAUDE.md:1']
  untouched: [memory/MEMORY.md, memory/rules.md, project/CLAUDE.md]
