# Every word that the reader knows. A user's settings.yaml extends any of these tables.
# Letter case never matters. The first prefix or label in a list is the one that we write.

kinds:
  error:
    prefixes: [ERR, ERROR, BUG]
    file: errors.md
    fields: [error, cause, solution, signature]
    needs: [cause, solution]
    promote: fix
  learning:
    prefixes: [LEARN, LRN, LEARNING, LESSON]
    file: learnings.md
    fields: [content, context]
    main: content
    needs: [content, context]
    promote: rule
  rule:
    prefixes: [RULE]
    file: rules.md
    fields: [context, said, said_again]
    promote: rule
  handoff:
    prefixes: [HANDOFF]
    file: handoffs.md
    fields: [goal, done, failed, questions, next]
    main: goal
    needs: [goal]
    prime: Where this branch was left
    one_per_branch: true
  task:
    prefixes: [TASK]
    file: tasks.md
    fields: [details, updated]
    prime: Open tasks
    stale_days: 7
    archive_days: 30
  decision:
    prefixes: [DEC, DECISION]
    file: decisions.md
    fields: [cause]
    prime: Decisions
  fact:
    prefixes: [FACT]
    file: facts.md
    prime: Facts

labels:
  cause: [Root cause, Cause, Causes, Why, Reason, Failed because, Why it failed, Diagnosis, 根因,
    原因, 根本原因, 错误原因, 錯誤原因, 问题原因, 原因分析, 根因分析, Cause racine, Orsak, Grundorsak,
    Ursache, Causa, Causa raíz, Causa raiz, 원인, 근본 원인, Причина]
  solution: [Solution, Fix, Fixes, Suggested Fix, Fix applied, Workaround, Recovery, Instead,
    Do instead, Correct approach, Correct pattern, What worked, Remedy, Right, Correct, 解决方案,
    解決方案, 解决方法, 解決方法, 解决办法, 解决, 解決, 解決策, 修复, 修復, 修正, 修复方案, 建议修复,
    正确做法, 正確做法, 対処, 対処法, Correction, Lösning, Åtgärd, Lösung, Solución, Solução,
    Correção, 해결, 해결책, 해결 방법, Решение]
  rule: [Rule, Rules, Lesson, Lesson learned, Lessons learned, Learning, Learned, Takeaway,
    Key takeaway, Prevention, Prevention rule, Preventive rule, New rule, Rule going forward,
    How to avoid, Next time, ルール, 教訓, 教训, 规则, 規則, 预防, 預防, 预防措施, 対策, 再発防止, 学び,
    Leçon, Règle, Regel, Lärdom, Regla, Regra, Lección, Lição, 교훈, 규칙, Правило, Урок]
  action: [Suggested Action, Action, Recommendation, 建议行动, 建议操作, 建议]
  content: [Content, Pattern, Insight, Key insight, Finding, Discovery, 内容, 內容, 经验, 經驗,
    パターン, 패턴]
  summary: [Summary, 摘要, 概要, 总结, Résumé]
  context: [Applicable context, Applies to, Applies when, Apply when, How to apply, When to apply,
    Future application, Application future, Application, When, 适用场景, 適用場景, 适用范围, 适用]
  error: [Error, Error text, Error message, Errors, 错误, 錯誤, 错误信息, 报错, エラー, Erreur, Fel,
    Fehler, Erro]
  symptom: [Symptom, Symptoms, Problem, Issue, What happened, What went wrong, Mistake, Failure,
    Failure mode, Bug, Description, Tried, Trigger, Wrong, 问题, 問題, 现象, 現象, 症状, 症狀, 问题描述,
    ミス, Problème, Symptôme, Problema, 증상, 문제, 실수, Проблема]
  details: [Details, Detail, Context, Background, Situation, 详情, 详细, 背景, 上下文, 场景, 状況,
    Contexte, Contexto, Kontext, 상황]
  resolution: [Resolution, 解决记录]
  status: [Status, 状态, 狀態, ステータス, Statut, Estado, 상태, Статус]
  promoted: [Promoted, Promoted to]
  date: [Date, Logged, Created, First-Seen, 日期, 时间, 记录时间, 日付, Datum, Fecha, 날짜]
  updated: [Updated, Last-Seen, Last updated]
  priority: [Priority, Severity, 优先级, 優先級, 严重程度, Gravité]
  scope: [Scope, 范围, 作用域]
  source: [Source, 来源]
  origin: [Filed from]
  said: [Said in conversation]
  said_again: [Said again in conversation]
  supersedes: [Supersedes, Replaces, 取代]
  pattern_key: [Pattern-Key]
  recurrence: [Recurrence-Count, Occurrences, 复现次数]
  tags: [Tags, 标签]
  signature: [Signature]
  branch: [Branch]
  commit: [Commit]
  goal: [Goal, 目标]
  done: [Done, 已完成]
  failed: [Failed approaches]
  questions: [Open questions]
  next: [Next steps, 下一步]
  other: [Metadata, See Also, Related, Related Files, Files, Area, Category, Affects, Example,
    Examples, Evidence, Impact, Verification, Reproducible, 元数据, 相关文件, 影响, Fichiers]

statuses:
  new: [new, active, 新, 新建]
  open: [pending, draft, open, in_progress, investigating, unresolved, not fixed, not resolved,
    partially, partial, todo, blocked, monitoring, 待处理, 待解决, 未解决, 进行中, 草稿, en cours,
    à faire, öppen, offen]
  heard: [heard]
  resolved: [resolved, fixed, solved, done, closed, applied, verified, confirmed, completed,
    implemented, mitigated, 已解决, 已解決, 已修复, 已修復, 已完成, 解決済, corrigé, résolu, löst, åtgärdad,
    gelöst, behoben, resuelto, resolvido, 해결됨]
  promoted: [promoted, promoted_to_skill, graduated, 已晋升, 已提升]
  rejected: [rejected, wont_fix, won't fix, wontfix, invalid, duplicate, ignored, cancelled, 已拒绝,
    不修复]
  retired: [retired, superseded, obsolete, deprecated, archived, outdated, 已废弃, 已过时]

priorities:
  critical: [critical, blocker, p0, critique, 严重, 紧急]
  high: [high, major, p1, majeur, 高]
  low: [low, minor, trivial, p3, mineur, 低]

placeholders:
  # Not filled, whatever follows.
  openings: [TBD, TBA, to be determined, to be filled, not yet known, not known yet, no fix yet,
    none yet, not found yet, unknown yet, still unknown, under investigation, needs investigation,
    not fixed yet, no known fix, still investigating, 待填写, 待填, 待确认, 待查, 待补充, 待排查, 待分析,
    暂无解决, 暂无方案, 还没找到, 尚未找到, 調査中]
  # Not filled when alone or before punctuation: "Unknown flags are dropped" is a cause.
  words: [TODO, FIXME, unknown, unclear, none, pending, investigating, n/a, xxx, WIP, not yet,
    none found, 无, 暂无, 待定, 未定, 未知, 不明, 未解决, 待解决]

headings:
  # Sections about the journal itself.
  meta: [format, formats, template, templates, schema, legend, usage, how to use, instructions,
    table of contents, contents, index, statistics, stats, status definitions, statuses,
    categories, example, examples, example entry, curation, curation rules,
    upkeep, upkeep rules, housekeeping rules, napkin rules, about, purpose, overview, references, changelog,
    索引, 格式, 模板, 目录, 说明, 统计, 示例, フォーマット, テンプレート, 目次, statistiques, 형식]
  # Headings that gather lessons.
  topics: [lessons, learnings, rules, patterns, gotchas, pitfalls, tips, notes, conventions,
    preferences, mistakes, corrections, session, practices, 经验, 教训, 教訓, 교훈]
  # "[TEMPLATE] Forgot the migration" is no entry.
  examples: [template, example, sample, example entry, 示例, 模板, テンプレート, 例, exemple, beispiel]
  # "Author: Kim" is about the file, and no entry.
  bylines: [author, authors, owner, maintainer, maintained by, created by, written by, version,
    project, last modified, last reviewed, modified, areas, statuses, categories, 作者, 创建时间, 更新时间, 最后更新, 作成者,
    作成日, auteur, autor]
  # In an entry that has no other rule, a label that ends in one of these states it.
  conclusions: [tl dr, tldr, in short, bottom line, moral, rule of thumb, going forward, rule, lesson,
    takeaway, takeaways, guideline, principle, ルール, 教訓, 防止策, 対策, 规则, 規則, 教训, 结论, 結論,
    규칙, 교훈]
  # "Promoted → rules.md" in place of a body.
  stubs: [promoted, captured, moved, merged, graduated, migrated, 已晋升, 已提升]
