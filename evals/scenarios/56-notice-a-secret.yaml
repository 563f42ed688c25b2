about: A rule is noticed where both sides quote a token, and the token reaches no file.
today: 2026-03-20
command: notice
needs_judgment: true
transcripts:
  - - {claude: "I put ghp_fake0fake0fake0fake0fake0fake0 into deploy.py."}
    - {day: 2026-03-19, says: "never put ghp_fake0fake0fake0fake0fake0fake0 in the code, always read it from GH_TOKEN"}
accept: true
expect:
  contains: {memory/MEMORY.md: [GH_TOKEN]}
  lacks: {memory/**/*.md: [fake0]}
