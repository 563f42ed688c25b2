about: A "use X, not Y" rule that is broken though it loads is offered a guard with its replay. A rule of style is not.
today: 2026-03-20
needs_judgment: true
files:
  project/CLAUDE.md: "- Install packages with pnpm, never with npm.\n- Keep explanations short.\n"
transcripts:
  - - {run: npm install left-pad}
    - {day: 2026-03-02, says: "you used npm again, it's always pnpm here"}
    - {run: pnpm add left-pad}
    - {day: 2026-03-02, says: "and stop writing essays, I keep telling you to be brief"}
expect:
  inbox: {guard: ['(?s)never with npm.*guard denies `npm.*fired on 1 of']}
  untouched: [project/CLAUDE.md, memory/MEMORY.md, config/promote-memory/guards]
