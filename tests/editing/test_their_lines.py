"""Changes to lines that are not ours keep rules loading, and files whole."""

import json

from promoter.hosts.claude_code import limits, settings

FACTS = "".join(f"- step {n} {'of the build ' * 10}\n" for n in range(4))


def retire(world, line_id, quote):
    decisions = [{"id": line_id, "do": "retire", "quote": quote, "reason": "it is over"}]
    return "tidy", "--plan", world.ok("tidy").split()[1], "--decisions", json.dumps(decisions)


def test_prose_that_holds_a_rule_is_not_moved_by_a_repair(world):
    text = f"## Build\n{FACTS}- **Deploys**: ask the owner first\n"
    world.write(world.memory_md, text)
    assert "some read as rules" in world.ok("status")
    world.ok("repair", "--all")
    assert world.read(world.memory_md) == text


def test_a_move_says_that_the_text_stops_loading(world):
    world.write(world.memory_md, f"## Build\n{FACTS}")
    assert "no longer loads" in world.ok("repair", "--all")


def test_a_rule_outlives_its_dead_link(world):
    world.write(world.memory_md, "- [Fridays](gone.md) — never deploy on one\r\n")
    world.ok("repair", "--all")
    assert world.read(world.memory_md) == "- Fridays — never deploy on one\r\n"


def test_a_longer_link_may_not_push_a_line_past_the_cut(world):
    world.write(world.memory / "a_folder_with_a_long_name" / "a.md", "Some text\n")
    text = "- [A](a.md) ".ljust(limits.MEMORY_UNITS - 20, "x") + "\n- Never push\n"
    world.write(world.memory_md, text)
    assert "too far down to load" in world.refused("repair", "--all")
    assert world.read(world.memory_md) == text


def test_a_linked_crlf_file_loses_its_last_line_and_gets_it_back_after_an_edit(world):
    real = world.write(world.home.path / "dotfiles" / "rules.md", "- Be brief\r\n- Use tabs here")
    world.claude_md.parent.mkdir(exist_ok=True)
    world.claude_md.symlink_to(real)
    world.ok("tidy", "--accept", world.json(*retire(world, "A2", "Use tabs here"))["token"])
    assert world.read(real) == "- Be brief\r\n"
    world.write(real, "- Mine\r\n- Be brief\r\n")
    world.ok("undo")
    assert world.read(real) == "- Mine\r\n- Be brief\r\n- Use tabs here"
    assert world.claude_md.is_symlink()


def test_a_dead_import_is_reported_with_its_line(world):
    world.write("here.md", "Be brief\n")
    path = world.write("CLAUDE.md", "@here.md\n@gone.md\n")
    found = [(one["code"], one["file"], one["line"]) for one in world.json("status")["advice"]]
    assert found == [("dead_import", str(path), 2)]


def test_a_managed_file_is_listed_and_never_changed(world, monkeypatch):
    path = world.write(world.home.path / "managed" / "CLAUDE.md", "- Use tabs here\n")
    monkeypatch.setattr(settings, "MANAGED_DIR", str(path.parent))
    assert [one["scope"] for one in world.json("status")["loaded"]] == ["managed"]
    assert "managed file" in world.refused(*retire(world, "A1", "Use tabs here"))
    assert world.read(path) == "- Use tabs here\n"
