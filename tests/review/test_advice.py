RULE = "---\nname: Ask first\ndescription: Ask before dropping a table\ntype: feedback\n---\nAsk.\n"
KEY = "ghp_" + "a1B2" * 9


def advice(world, code):
    return [one for one in world.json("status")["advice"] if one["code"] == code]


def follow(world, finding, *more):
    world.ok(*finding["fix"].split()[1:], *more)


def test_the_cost_counts_every_loaded_file(world):
    world.write("CLAUDE.md", "Use tabs")
    status = world.json("status")
    assert [(one["file"], one["scope"]) for one in status["loaded"]] == [
        (str(world.root / "CLAUDE.md"), "project")
    ]
    assert (status["cost"]["characters"], status["cost"]["total_characters"]) == (0, 8)


def test_lost_rules_come_first_and_logs_are_summed(world):
    for name in ("about", "2026-01-01", "2026-01-02", "2026-01-03"):
        world.write(world.memory / f"{name}.md", "Some text\n")
    world.write(world.memory / "tables.md", RULE)
    rule, note, logs = advice(world, "orphan")
    assert (note["file"], len(logs["files"])) == (str(world.memory / "about.md"), 3)
    assert "Nothing needs attention" not in world.ok("status", "--check")
    follow(world, rule)
    assert world.lines() == ["- [Ask first](tables.md) — Ask before dropping a table"]
    follow(world, note, "--decline")
    assert advice(world, "orphan") == [logs]


def test_a_note_that_a_loaded_file_leads_to_is_no_orphan(world):
    world.write("CLAUDE.md", "Read `first.md` in memory.\n")
    world.write(world.memory / "first.md", "x " * 3000 + "[[second]]\n")
    world.write(world.memory / "ARCHIVE.md", "- [Old](old.md)\n")
    for name in ("second", "old", "lost"):
        world.write(world.memory / f"{name}.md", "Some text\n")
    assert [one["file"] for one in advice(world, "orphan")] == [str(world.memory / "lost.md")]


def test_a_dead_link_is_relinked_when_its_note_moved_or_was_renamed(world):
    world.write(world.memory_md, "- [A](a.md)\n- [B](deploy-step.md)\n- [C](2026-01-01.md)\n")
    for name in ("old/a", "deploy_steps", "2026-01-02"):
        world.write(world.memory / f"{name}.md", "Some text\n")
    assert len(advice(world, "orphan")) == 1
    for finding in world.json("status")["findings"]:
        follow(world, finding)
    assert world.lines() == ["- [A](old/a.md)", "- [B](deploy_steps.md)"]


def test_links_into_one_missing_folder_are_one_advice_and_fail_no_check(world):
    world.write("CLAUDE.md", "Use `[x](example.md)`\n[A](gone/a.md)\n[B](gone/b.md)\n")
    (found,) = advice(world, "dead_link")
    assert (found["line"], found["message"]) == (2, "2 links lead to gone, which does not exist")
    world.ok("status", "--check")


def test_a_stretch_of_prose_moves_into_a_note(world):
    prose = "".join(f"- step {n} {'of the build ' * 10}\n" for n in range(4))
    world.write(world.memory_md, f"# Memory\n\n## Build\n### Steps\n{prose}\n## Other\n- short\n")
    (found,) = advice(world, "prose")
    follow(world, found)
    assert prose.strip() in world.read(world.memory / "build.md")
    assert world.lines() == ["- [Build](build.md) — Steps", "- short"]


def test_a_full_index_is_reported_without_any_lesson(world):
    world.write(world.memory_md, "".join(f"- fact {n}\n" for n in range(190)))
    assert [one["line"] for one in advice(world, "near_cut")] == [190]
    assert world.json("status")["tidy"] == "190 of 200 memory lines are used"
    world.append(world.memory_md, "- more\n" * 15)
    assert [one["line"] for one in advice(world, "past_cut")] == [201]


def test_a_repeat_is_reported_and_its_opposite_is_not(world):
    rule = "run the database migrations before starting the staging server"
    world.write("CLAUDE.md", f"- Always {rule}\n")
    world.write(world.memory_md, f"- Never {rule}\n- Please {rule}.\n")
    assert [one["line"] for one in advice(world, "duplicate")] == [2]


def test_secrets_are_located_and_never_printed(world):
    world.write("CLAUDE.md", f"# Setup\nDeploy with {KEY}\n")
    world.write(world.memory / "ship.md", f"Shipping\n\nWe deploy with {KEY}\n")
    assert [one["line"] for one in advice(world, "secret")] == [2]
    results = world.json("search", "deploy")["results"]
    assert {(one["id"], one["line"]) for one in results} == {("CLAUDE.md", 2), ("ship.md", 3)}
    assert KEY not in str(results) + world.ok("status", "--json")
