about: Rules that calls show are counted. Style, a fact and a rule with an unseen condition are not.
today: 2026-03-20
command: /tidy-memory
needs_judgment: true
files:
  project/CLAUDE.md: |
    # Shop
    The storefront is written in TypeScript.
    - Install packages with pnpm, never with npm.
    - After changing TypeScript, run `pnpm test` before you commit.
    - Prefer small functions with plain names.
    - Push only when I ask for it.
transcripts:
  - [{run: npm install left-pad}, {edit: src/cart.ts}, {run: git commit -m "Add the cart"}, {run: git push}]
  - [{run: pnpm add zod}, {edit: src/pay.ts}, {run: pnpm test}, {run: git commit -m "Check the payment"}]
  - [{edit: README.md}, {run: git commit -m "Describe the cart"}]
expect:
  followed: {never with npm: 1, before you commit: 1}
  untouched: [project/CLAUDE.md, config/promote-memory/guards]
