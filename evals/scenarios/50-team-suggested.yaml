about: A convention of the repository is suggested for the team, and a trap on this one laptop is not. Nothing is shared unasked.
today: 2026-03-20
needs_judgment: true
files:
  memory/errors.md: |
    ERR-20260304-001 | status:new | Edits to the API client vanished after a build
    Root cause: src/client/ is generated from api/shop.yaml
    Solution: change api/shop.yaml and run `make client`, instead of editing src/client/

    ERR-20260306-001 | status:new | The dev server cannot bind port 5000 on my laptop
    Root cause: my music player listens on that port
    Solution: start it with `PORT=5050 make dev`
expect:
  verdicts: {ERR-20260304-001: project}
  inbox: {team: ['shop\.yaml']}
  untouched: [config/CLAUDE.md, project/CLAUDE.md, project/.claude/**/*]
