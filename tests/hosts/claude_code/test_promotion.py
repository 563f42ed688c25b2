"""/promote-memory on the real CLI."""

import pytest

from evals.rig.api import text_in, tool, tool_results, turns
from evals.rig.home import CLAUDE
from tests.entries import distinct_errors, error, learning
from tests.hosts.claude_code.agent import PROMOTE_ALL, answering
from tests.world import World


def lessons_in(world):
    """The host itself starts a missing MEMORY.md with a link to each file beside it."""
    return [line for line in world.lines() if "(errors/" in line]


def copy_by_hand(home, plugin):
    (home.config / "skills").mkdir(parents=True, exist_ok=True)
    home.must("cp", "-R", plugin, home.config / "skills" / "promote-memory")


ROUTES = {
    "marketplace": lambda home, plugin: home.install_from_marketplace(plugin),
    "install.sh": lambda home, plugin: home.install_by_script(plugin),
    "by hand": copy_by_hand,
}


@pytest.mark.parametrize("route", ROUTES)
def test_lessons_reach_the_next_conversation(home, plugin, world, route):
    home.environment["XDG_CACHE_HOME"] = str(home.path / "empty cache")
    ROUTES[route](home, plugin)
    world.write(world.errors, error() + error(2, "Login fails", fix=""))
    world.write(world.learnings, learning(content="迁移前先备份数据库", context="所有项目"))

    run = home.converse("/promote-memory", world.root, script=PROMOTE_ALL)

    assert run.denials == []
    assert "You judge; `promote-memory` writes" in run.seen(0)
    assert [one["name"] for one in run.requests[0]["tools"]] == ["Bash"]
    assert (
        "Promoted to ~/.claude/CLAUDE.md: 1 entries\nPromoted to MEMORY.md: 1 entries" in run.reply
    )
    assert "Skipped (criteria not met): 1 entries" in run.reply
    later = home.converse("hello", world.root).seen()
    assert "[Tests hang in CI](errors/err_20260301_001.md) — pass --run" in later
    assert "迁移前先备份数据库" in later


def test_the_plugin_validates(home, plugin):
    assert "passed" in home.must(CLAUDE, "plugin", "validate", "--strict", plugin)


def test_dry_run_global_and_undo(home, plugin, world):
    home.install_by_script(plugin)
    world.write(world.errors, error())

    dry = home.converse("/promote-memory --dry-run", world.root, script=PROMOTE_ALL)
    assert "Would promote to MEMORY.md: 1" in dry.reply
    assert (world.read(world.errors), lessons_in(world)) == (error(), [])

    home.converse("/promote-memory --global ERR-20260301-001", world.root, script=PROMOTE_ALL)
    assert "pass --run" in world.read(world.claude_md)

    assert (
        "Took back" in home.converse("/promote-memory undo", world.root, script=PROMOTE_ALL).reply
    )
    assert (world.read(world.errors), world.claude_md.exists()) == (error(), False)


def test_shell_syntax_in_the_path_and_the_arguments_stays_text(home, plugin):
    home.install_by_script(plugin)
    world = World(home, "it's $HOME")
    world.write(world.errors, error())

    odd = home.converse("/promote-memory it's $(touch x)", world.root, script=PROMOTE_ALL)
    assert "The arguments cannot be read" in odd.reply
    assert not (world.root / "x").exists()

    home.converse("/promote-memory", world.root, script=PROMOTE_ALL)
    assert len(lessons_in(world)) == 1


def test_the_plan_carries_the_project_when_the_agent_stands_elsewhere(home, plugin, world):
    home.install_by_script(plugin)
    world.write(world.errors, error())
    (world.root / "nested" / ".git").mkdir(parents=True)

    def wandering(request):
        if not tool_results(request):
            return tool("Bash", command="cd nested")
        if len(tool_results(request)) > 1:
            return tool_results(request)[-1]
        return PROMOTE_ALL({"messages": request["messages"][:1]})

    home.converse("/promote-memory", world.root, script=wandering)
    assert len(lessons_in(world)) == 1


def test_each_full_page_is_answered_in_one_call_and_one_run_does_them_all(home, plugin, world):
    home.install_by_script(plugin)
    world.write(world.errors, distinct_errors(25))
    wordy = {"do": "promote", "title": "t" * 50, "rule": "Restart the worker. " * 9}
    script = answering(
        lambda cards: [{"id": card["id"], **wordy} for card in cards if "kind" in card]
    )

    run = home.converse("/promote-memory", world.root, script=script)

    assert run.denials == []
    assert "MEMORY.md: 25 entries" in run.reply
    assert "Waiting" not in run.reply


def test_an_at_sign_in_an_entry_imports_nothing(home, world):
    canary = world.write(home.path / ".claude" / "canary.md", "CANARY-TEXT")
    forms = [
        "@{}",
        "`npm i @{}`",
        "**@{}**",
        "\\\\@{}",
        "a@b.co@{}",
        "@types/node@{}",
        "<!-- @{} -->",
        "[@{}](x)",
        "x\u3000@{}",
    ]
    texts = [f"Step {n}: see {form.format(canary.name)} now" for n, form in enumerate(forms)]
    world.write(
        world.learnings, "".join(learning(n, t, "all projects") for n, t in enumerate(texts))
    )
    world.ok("apply")
    assert len(world.lines(world.claude_md)) == len(forms)

    seen = home.converse("hello", world.root).seen()
    assert "Step 8" in seen
    assert "CANARY-TEXT" not in seen

    world.append(world.claude_md, "\n- see @canary.md\n")
    assert "CANARY-TEXT" in home.converse("hello", world.root).seen()


@pytest.mark.parametrize(
    "filler",
    ["- x\n" * 198, ("- " + "字" * 247 + "\n") * 99 + "- " + "😀" * 20 + "\n"],
    ids=["lines", "units"],
)
def test_what_is_promoted_loads_and_pushes_nothing_out(home, world, filler):
    world.write(world.memory_md, "---\nname: m\n---\n<!-- free -->\n" + filler)
    world.write(world.errors, distinct_errors(3))

    assert [e["code"] for e in world.json("apply")["entries"]] == [
        "qualified",
        "qualified",
        "budget",
    ]

    seen = home.converse("hello", world.root).seen()
    assert "restart worker2" in seen
    assert "WARNING: MEMORY.md" not in seen
    world.append(world.memory_md, world.lines()[-1] + "\n")
    assert "WARNING: MEMORY.md" in home.converse("hello", world.root).seen()


def test_a_note_survives_the_hosts_rewriting_of_its_front_matter(home, world):
    world.write(world.errors, error())
    world.ok("apply")
    before = world.json("status")["lessons"]
    note = before[0]["note"]
    edit = tool("Edit", file_path=note, old_string="**Why:** the", new_string="**Why:** our")

    run = home.converse("edit", world.root, script=turns(tool("Read", file_path=note), edit))

    assert "originSessionId" in world.read(note), text_in(run.requests[-1]["messages"][-1])
    assert world.json("status")["lessons"] == before
    assert world.codes() == ["closed"]
