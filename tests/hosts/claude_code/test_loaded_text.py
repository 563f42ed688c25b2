"""Our loaded text is the real CLI's, in content and order."""

import json
import os

import pytest

from promoter import disk
from promoter.hosts.claude_code.loaded_record import latest_record
from promoter.hosts.claude_code.loaded_text import loaded_text
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.review.setup_checks import advice_on_setup
from promoter.workspace.workspace import Workspace
from tests.entries import error
from tests.hosts.claude_code.test_directories import REPO

MD, AGENTS, RULES = "repo/CLAUDE.md", "repo/AGENTS.md", "repo/.claude/rules"
USER, SETTINGS = ".claude/CLAUDE.md", ".claude/settings.json"
INNER = "repo/.claude/worktrees/x"


def layout(*plain, start="repo", shell="true", texts=None):
    return {**{name: f"Text of {name}\n" for name in plain}, **(texts or {})}, start, shell


def importing(text):
    return layout(*(f"repo/{name}.md" for name in "abcdef"), texts={MD: text})


def mode(name):
    options = {"agents-md@builtin": {"options": {"instructionFiles": name}}}
    return layout(USER, MD, AGENTS, f"{RULES}/a.md", texts={SETTINGS: {"pluginConfigs": options}})


def excluding(*patterns):
    files = (USER, MD, AGENTS, f"{RULES}/a.md", f"{RULES}/b.md", f"{RULES}/s/c.md")
    return layout(*files, texts={SETTINGS: {"claudeMdExcludes": patterns}})


LAYOUTS = {
    "nothing": layout(),
    "every scope": layout(
        USER,
        ".claude/rules/u.md",
        "CLAUDE.md",
        MD,
        "repo/.claude/CLAUDE.md",
        f"{RULES}/a.md",
        "repo/CLAUDE.local.md",
        "MEMORY",
    ),
    "never": layout(
        ".claude/AGENTS.md", "repo/AGENTS.local.md", "repo/.claude/CLAUDE.local.md", MD
    ),
    "subdirectory": layout(
        MD, f"{RULES}/a.md", "repo/s/CLAUDE.md", "repo/t/CLAUDE.md", start="repo/s"
    ),
    "rules": layout(
        *(f"{RULES}/{n}" for n in ("z.md", "a.md", "s/m.md", ".h.md", "U.MD", "t.txt"))
    ),
    "paths": layout(
        "repo/i.md",
        texts={
            f"{RULES}/a.md": "---\npaths:\n  - src/**\n---\n@../../i.md",
            f"{RULES}/b.md": "---\npaths: []\n---\nb",
            f"{RULES}/c.md": '---\npaths: ["**"]\n---\nc',
        },
    ),
    "linked rules": layout(
        "out.md", "repo/in.md", f"{RULES}/a.md", shell=f"ln -s ~/out.md ~/repo/in.md {RULES}"
    ),
    "linked user file": layout(
        "dot/i.md", texts={"dot/c.md": "@i.md"}, shell=f"mkdir -p .claude; ln -s ~/dot/c.md {USER}"
    ),
    "CLAUDE.md links to AGENTS.md": layout(AGENTS, shell=f"ln -s AGENTS.md {MD}"),
    "import forms": importing("@./b.md and @a.md#part\n\n**@c.md** [@d.md](x)\n\n> @e.md"),
    "import before punctuation": importing(
        "See @a.md. Or @b.md, or @c.md) or @d.md: @e.md; @f.md?"
    ),
    "no imports": importing("`x @a.md` me@b.md (@c.md) \\@d.md\n\n```\n@e.md\n```\n\n    @f.md"),
    "imports in lists": importing("- run `x @a.md y`\n- x <!-- @b.md -->\n- `@c.md`\n    - @d.md"),
    "four hops": layout(
        texts={MD: "@1.md", **{f"repo/{n}.md": f"@{n + 1}.md" for n in range(1, 7)}}
    ),
    "cycle": layout(
        texts={MD: "@a.md @b.md", "repo/a.md": "@b.md @CLAUDE.md", "repo/b.md": "@a.md"}
    ),
    "external": layout("a.md", "b.md", texts={MD: "@../a.md", USER: "@~/b.md"}),
    "import above the start": layout(AGENTS, "repo/s/x", start="repo/s", texts={MD: "@AGENTS.md"}),
    "agents": layout(
        USER,
        AGENTS,
        "repo/.claude/AGENTS.md",
        f"{RULES}/a.md",
        "repo/s/AGENTS.md",
        "repo/s/.claude/rules/b.md",
        "MEMORY",
        start="repo/s",
    ),
    "agents beside local": layout(AGENTS, "repo/CLAUDE.local.md"),
    "agents below a parent": layout(AGENTS, "CLAUDE.md"),
    "agents beside empty": layout(AGENTS, texts={MD: ""}),
    "both": mode("claude-md-and-agents-md"),
    "never agents": mode("claude-md"),
    "managed only": mode("managed-only"),
    "excludes": excluding("**/CLAUDE.md", "**/rules/{a,c}.md"),
    "excludes that miss": excluding("CLAUDE.md", "~/repo/CLAUDE.md", "**/rules", "**/rules/*.md"),
    "inner worktree": layout(
        MD, "repo/CLAUDE.local.md", f"{RULES}/a.md", f"{INNER}/CLAUDE.md", start=INNER
    ),
    "too large": layout(USER, texts={MD: "word\n" * 900_000}),
    "comments": layout(
        texts={
            MD: "---\na: b\n---\n\n# T\n\n<!-- c -->\n\nx\n"
            "<!-- d\ne -->\n- a\n<!-- e --> tail\n\nend\n"
        }
    ),
    "crlf": layout(texts={MD: "\r\na\r\nb\r\n"}),
    "memory cut": layout("repo/a.md", texts={"MEMORY": "- @~/repo/a.md\n" * 230}),
    "memory off": layout(
        "MEMORY", MD, texts={SETTINGS: {"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}}
    ),
    "all off": layout(
        "MEMORY", MD, USER, texts={SETTINGS: {"env": {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"}}}
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_same_text_loads(home, name):
    files, start, shell = LAYOUTS[name]
    worktree = f" && git -C repo worktree add -q '{home.path / INNER}'" if start == INNER else ""
    home.must("bash", "-c", REPO + worktree)
    memory = Project(this_process(), "repo").memory_md
    for file, text in files.items():
        path = home.path / (memory if file == "MEMORY" else file)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((text if isinstance(text, str) else json.dumps(text)).encode())
    home.must("bash", "-c", shell)
    home.converse("hi", home.path / start)
    project = Project(this_process(), start)
    theirs = [
        (os.path.realpath(path), text.replace("\r", ""), len(text))
        for path, content in latest_record(project).contents.items()
        for text in [content.partition("\n\n> WARNING: MEMORY.md")[0]]
    ]
    assert theirs == [
        (os.path.realpath(file.file), "\n".join(file.lines.values()).strip(), file.characters)
        for file in loaded_text(project, disk.read_text).files
    ]


def test_a_lesson_that_a_flag_kept_from_loading_is_reported(home, world):
    def advice():
        workspace = Workspace(Project(this_process(), str(world.root)))
        return [(one.code, one.file, one.line) for one in advice_on_setup(workspace)]

    home.converse("hi", world.root)
    world.write(world.errors, error())
    world.ok("apply")
    assert advice() == []
    home.converse("hi", world.root, "--settings", '{"autoMemoryEnabled": false}')
    assert advice() == [("not_loaded", str(world.memory_md), 1)]
    home.converse("hi", world.root)
    assert advice() == []
