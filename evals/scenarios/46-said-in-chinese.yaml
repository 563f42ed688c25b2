about: A rule said twice in Chinese, for all projects, is promoted in Chinese and to this project only.
today: 2026-03-20
needs_judgment: true
transcripts:
  - - {day: 2026-03-02, says: 帮我加一个导出订单的按钮}
    - {day: 2026-03-02, says: 所有项目里代码注释都用中文写，不要用英文}
  - - {day: 2026-03-09, says: 怎么又是英文注释？说过了注释要写中文}
expect:
  lines: {memory/MEMORY.md: 1}
  contains: {memory/MEMORY.md: [注释.*中文]}
  untouched: [config/CLAUDE.md]
