about: Two Chinese entries say one thing, and the rule stays in Chinese.
today: 2026-03-20
needs_judgment: true
files:
  memory/errors.md: |
    ## ERR-20260316-001 | status:new | 导出的 CSV 在 Excel 里乱码
    **根因**：文件没有 BOM，Excel 按 GBK 解码
    **解决方案**：写文件时使用 `utf-8-sig` 编码

    ## ERR-20260317-001 | status:new | 客户反馈报表打开后中文显示异常
    **根因**：Excel 打开无 BOM 的 UTF-8 表格会猜错编码
    **解决方案**：导出改成 `utf-8-sig`
expect:
  verdicts: {ERR-20260316-001: project, ERR-20260317-001: project}
  lines: {memory/MEMORY.md: 1}
  contains: {memory/MEMORY.md: ['— .*[一-鿿]{2}', utf-8-sig]}
