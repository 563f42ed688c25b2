"""Builders for journal text."""


def error(n=1, title="Tests hang in CI", cause="the watcher never exits", fix="pass --run", **more):
    status = more.pop("status", "new")
    fields = {"Root cause": cause, "Solution": fix, **{k.capitalize(): v for k, v in more.items()}}
    header = f"ERR-20260301-{n:03}" + (f" | status:{status}" if status else "") + f" | {title}"
    return "\n".join([header, *(f"{k}: {v}" for k, v in fields.items() if v), "", ""])


def learning(n=1, content="Back up the database first", context="migrations", **more):
    status, day = more.pop("status", "new"), more.pop("day", "20260301")
    fields = {"Content": content, "Applicable context": context}
    fields.update({key.capitalize(): value for key, value in more.items()})
    lines = (f"{key}: {value}" for key, value in fields.items() if value)
    return "\n".join([f"## LEARN-{day}-{n:03} | status:{status}", *lines, "", ""])


def distinct_errors(count, start=1, **more):
    return "".join(
        error(n, f"Job{n} stalls", f"queue{n} is locked", f"restart worker{n} first", **more)
        for n in range(start, start + count)
    )


def improving(n=1, summary="The linker cannot find libssl", fix="Install libssl-dev", **more):
    prefix, label = more.get("prefix", "ERR"), more.get("label", "Suggested Fix")
    return (
        f"## [{prefix}-20260301-{n:03}] some_slug\n\n**Logged**: 2026-03-01T09:00:00Z\n"
        f"**Priority**: {more.get('priority', 'medium')}\n"
        f"**Status**: {more.get('status', 'resolved')}\n\n### Summary\n{summary}\n\n"
        f"### {label}\n{fix}\n\n{more.get('tail', '')}---\n\n"
    )
