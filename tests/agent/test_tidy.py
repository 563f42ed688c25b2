"""/tidy-memory on lines that are not ours."""

import json

import pytest

NOTE = "---\nname: {0}\ndescription: {1}\ntype: feedback\n---\nThe user said so.\n"
CONFLICT = {
    "id": "B1",
    "do": "conflict",
    "quote": "push after every",
    "with": "A2",
    "with_quote": "only when asked",
}
MERGE = {"id": "B2", "do": "merge", "quote": "subjects short", "into": "A1"}
REWORD = {"id": "B3", "do": "reword", "quote": "the staging host", "rule": "deploy from `main`"}


@pytest.fixture
def owner(world):
    world.write(world.claude_md, "- Write short commit subjects\r\n- Push only when asked\r\n")
    world.write(
        world.memory_md,
        "- Always push after every commit\n- [Subjects](subjects.md) — keep subjects short\n"
        "- [Deploys](deploys.md) — the staging host takes `main` and nothing else\n",
    )
    for name in ("subjects", "deploys"):
        world.write(world.memory / f"{name}.md", NOTE.format(name, f"On {name}"))
    return world


def propose(world, *decisions):
    return "tidy", "--plan", world.ok("tidy").split()[1], "--decisions", json.dumps(decisions)


def accept(world, decisions, *only):
    return world.ok("tidy", "--accept", world.json(*propose(world, *decisions))["token"], *only)


def note_id(world, name):
    cards = [json.loads(line) for line in world.ok("tidy").split("\n") if line.startswith("{")]
    return next(card["id"] for card in cards if card.get("file") == name)


def test_the_whole_loaded_text_is_shown_in_pages_that_fit(world):
    rules = [f"- Rule {n} says {'something long ' * 10}".strip() for n in range(1, 401)]
    world.write("CLAUDE.md", "\n".join([*rules, "- The key is ghp_" + "a1" * 15]))
    pages = [world.json("tidy", "--brief", "--page", n) for n in (1, 2, 3)]
    assert [(page["page"], page["pages"]) for page in pages] == [(1, 3), (2, 3), (3, 3)]
    assert max(len(page["brief"]) for page in pages) < 29_000
    shown = "".join(page["brief"] for page in pages)
    assert all(f"\nA{n}| {rule}\n" in shown for n, rule in enumerate(rules, 1))
    assert "ghp_" not in shown


def test_answers_accumulate_and_may_refer_to_an_earlier_page(world):
    world.write("CLAUDE.md", "".join(f"- Rule {n} says {'much ' * 30}\n" for n in range(1, 201)))
    plan = world.ok("tidy").split()[1]
    for page, name in ((1, 2), (2, 200)):
        merge = [{"id": f"A{name}", "do": "merge", "quote": f"Rule {name} says", "into": "A1"}]
        result = world.json(
            "tidy", "--plan", plan, "--page", page, "--decisions", json.dumps(merge)
        )
    assert len(result["proposals"]) == 2


def test_the_user_takes_some_changes_and_undo_restores_the_bytes(owner):
    before = owner.snapshot()
    preview = owner.ok(*propose(owner, CONFLICT, MERGE, REWORD))
    assert owner.snapshot() == before
    assert (
        '2. Conflict, if MEMORY.md:1 "- Always push after every commit" holds, and not' in preview
    )
    accept(owner, (CONFLICT, MERGE, REWORD), "--only", "2,4")
    assert owner.read(owner.claude_md) == "- Write short commit subjects\r\n"
    assert owner.lines()[1:] == [
        "- [Subjects](subjects.md) — keep subjects short",
        "- [Deploys](deploys.md) — deploy from `main`",
    ]
    owner.ok("undo")
    assert owner.snapshot() == before


def test_a_conflict_is_never_settled_unasked_or_both_ways(owner):
    before = owner.snapshot()
    token = owner.json(*propose(owner, CONFLICT))["token"]
    assert "another needs" in owner.refused("tidy", "--accept", token, "--only", "1,2")
    assert "no number 3" in owner.refused("tidy", "--accept", token, "--only", "3")
    assert "conflicts are left" in owner.ok("tidy", "--accept", token)
    assert owner.snapshot() == before


def test_a_declined_proposal_stays_quiet_until_its_line_changes(owner):
    accept(owner, (CONFLICT, MERGE), "--only", "none")
    assert "B2 (kept)|" in owner.ok("tidy")
    assert owner.json(*propose(owner, CONFLICT, MERGE))["proposals"] == []
    owner.replace(owner.memory_md, "subjects short", "subjects short, please")
    assert len(owner.json(*propose(owner, CONFLICT, MERGE))["proposals"]) == 1


def test_a_merged_index_line_leaves_its_note_which_is_not_called_lost(owner):
    accept(owner, [MERGE])
    assert (owner.memory / "subjects.md").exists()
    assert [one for one in owner.json("status")["advice"] if one["code"] == "orphan"] == []


def test_prose_moves_whole_into_a_note_that_takes_no_file(owner):
    prose = "Billing runs in three stages.\n\nEach retries twice."
    owner.append(owner.memory_md, f"{prose}\n")
    move = {"id": "B4", "do": "move", "quote": "Billing runs in", "through": "B6"}
    accept(owner, [{**move, "title": "Deploys", "rule": "its stages"}])
    assert owner.read(owner.memory_md).endswith("else\n- [Deploys](deploys_2.md) — its stages\n")
    assert owner.read(owner.memory / "deploys_2.md").endswith(f"\n{prose}\n")


def test_a_lost_note_is_linked_and_a_feedback_note_is_lifted_and_stays(owner):
    owner.write(owner.memory / "my rule.md", NOTE.format("rule", "Never seed staging"))
    link = {
        "id": note_id(owner, "my rule.md"),
        "do": "link",
        "title": "Staging",
        "rule": "never seed it",
    }
    lift = {"id": note_id(owner, "deploys.md"), "do": "global", "rule": "Deploy small changes."}
    accept(owner, [link, lift])
    assert owner.lines()[-1] == "- [Staging](my%20rule.md) — never seed it"
    assert "- Deploy small changes.\r" in owner.lines(owner.claude_md)
    assert (owner.memory / "deploys.md").exists()
    assert (owner.findings(), owner.json("status")["advice"]) == ({}, [])


def test_a_tracked_file_is_named_as_such(world):
    world.write("CLAUDE.md", "- Freeze until last Friday\n")
    world.commit()
    retire = {"id": "A1", "do": "retire", "quote": "Freeze until last", "reason": "over"}
    assert f"{world.root / 'CLAUDE.md'} is tracked by git" in world.ok(*propose(world, retire))


@pytest.mark.parametrize(
    ("decision", "complaint"),
    [
        ({**MERGE, "id": "B1"}, "the quote of B1"),
        ({**MERGE, "quote": "keep"}, "the quote of B2"),
        ({**CONFLICT, "with": "A1"}, "the quote of A1"),
        ({**MERGE, "into": "B9"}, "another line"),
        ({"id": "A1", "do": "merge", "quote": "short commit", "into": "B2"}, "reaches further"),
        ({**REWORD, "rule": "run `deploy --force`"}, "its evidence does not"),
        (
            {
                "id": "A1",
                "do": "move",
                "quote": "short commit",
                "through": "A2",
                "title": "t",
                "rule": "r",
            },
            "lines of MEMORY.md",
        ),
        ({"id": "note1", "do": "retire", "reason": "old"}, "can be linked"),
    ],
)
def test_each_proposal_is_checked_against_its_line(owner, decision, complaint):
    assert complaint in owner.refused(*propose(owner, decision))


def test_inside_an_agent_their_lines_change_only_with_proof_of_a_yes(owner, monkeypatch):
    before, token = owner.snapshot(), owner.json(*propose(owner, MERGE))["token"]
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "no proof" in owner.refused("tidy", "--accept", token)
    assert owner.snapshot() == before


def test_a_full_memory_is_said_to_be_full(world):
    world.write(world.memory_md, "".join(f"- line {n}\n" for n in range(200)))
    world.ok("add", "rule", "Never seed twice")
    report = world.brief()[2]
    assert "Memory is full" in report
    assert "/tidy-memory" in report
    assert "complete" not in report


def test_two_lines_that_overlap_are_joined_and_not_moved_meanwhile(owner):
    join = {**MERGE, "into": "B3", "rule": "deploy `main`, with short subjects"}
    move = {"id": "B1", "do": "move", "quote": "push after every", "through": "B3"}
    accept(owner, [join, {**move, "title": "Git", "rule": "habits"}])
    assert owner.lines()[1:] == ["- [Deploys](deploys.md) — deploy `main`, with short subjects"]
