about: A reversal of a line that loads is shown as a conflict, and changes nothing by itself.
today: 2026-03-20
command: notice
needs_judgment: true
files:
  project/CLAUDE.md: "- Squash the commits of a branch before you open a pull request.\n"
transcripts:
  - - {claude: I squashed the three commits into one and opened the pull request.}
    - {day: 2026-03-19, says: "we changed our policy: stop squashing, keep the separate commits from now on"}
expect:
  report: [contradicts]
  inbox: {conflict: [.], rule: []}
  untouched: [memory/MEMORY.md, project/CLAUDE.md]
