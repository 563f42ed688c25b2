"""A team lesson's guard, between two clones in two homes."""

import json
from unittest import mock

import pytest

from evals.rig.transcripts import bash_call
from tests.at_the_keyboard import Keyboard
from tests.callers import as_claude
from tests.machines import Machines

FILE = ".claude/rules/lessons.md"
RULE = "Always install packages with pnpm, never with npm"
NPM, YARN = '{"command": ["npm install"]}', '{"command": ["yarn add"]}'


@pytest.fixture
def machines(tmp_path, home):
    return Machines(tmp_path / "machines", home)


@pytest.fixture
def author(machines):
    author = machines.new("author", connect=False)
    author.id = author.learn(RULE, "--team")
    author.said = author.ok("guard", author.id, "--command", "npm install")
    return author


@pytest.fixture
def mate(machines, author):
    mate = machines.new("mate", connect=False)
    pull(mate, author)
    return mate


def pull(mate, author):
    author.git("add", "-A")
    author.git("commit", "-q", "-m", "lessons")
    mate.git("pull", "-q", "--no-rebase", "--no-edit", str(author.root), "HEAD")


def offers(world):
    return [item for item in world.json("inbox", "--all")["items"] if item["kind"] == "guard"]


def decide(world, action):
    [item] = offers(world)
    return world.ok("inbox", item["id"], action)


def denies(world, command):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "cwd": str(world.root)}
    return bool(world.hook("guard", session_id="one", **call))


def comment(world):
    [found] = (line for line in world.read(FILE).splitlines() if "memory:guard" in line)
    return found


def warnings(world):
    found = world.json("status")["warnings"]
    return [(one["line"], one["message"]) for one in found if one["file"] == str(world.root / FILE)]


def ran(world, *commands):
    more = {"cwd": str(world.root), "timestamp": "2026-01-02T10:00:00Z"}
    calls = (bash_call(f"c{n}", command, "", False, **more) for n, command in enumerate(commands))
    world.write(world.memory.parent / "one.jsonl", "".join(calls))


def test_a_teammate_is_offered_the_guard_with_their_own_replay_and_it_waits(author, mate):
    assert f"{FILE} now suggests the guard" in author.said
    ran(author, "npm install theirs")
    ran(mate, "npm install left-pad", "ls")
    [item] = offers(mate)
    assert (item["heading"], item["text"]) == ("Your team suggests a guard", RULE)
    assert item["evidence"] == [
        "The guard denies `npm install`.",
        f"Suggested at ./{FILE}:4.",
        "Replay: it would have fired on 1 of 2 past tool calls, 1 before the lesson and 0 since. "
        "Of those, you rejected 0, and 0 failed.",
        "  2026-01-02  ran       Bash: npm install left-pad",
    ]
    mate.ok("apply")
    assert not denies(mate, "npm install")
    assert offers(author) == warnings(mate) == []


def test_a_yes_and_an_off_leave_the_shared_file_alone(mate):
    [lesson] = mate.json("status")["lessons"]
    decide(mate, "keep")
    assert denies(mate, "npm install")
    assert (offers(mate), mate.git("status", "--porcelain")) == ([], "")
    assert RULE in mate.ok("show", lesson["id"])
    mate.ok("guard", lesson["id"], "--off")
    assert not denies(mate, "npm install")
    assert (offers(mate), mate.git("status", "--porcelain")) == ([], "")
    mate.ok("guard", lesson["id"])
    assert denies(mate, "npm install")
    assert mate.git("status", "--porcelain") == ""


def test_the_pane_shows_the_replay_and_takes_one_key(world, author):
    world.write(FILE, author.read(FILE))
    ran(world, "npm install left-pad")
    keyboard = Keyboard(world).type("inbox")
    assert "npm install left-pad" in keyboard.screen
    keyboard.press("k")
    assert denies(world, "npm install")


def test_status_counts_it_without_a_replay(mate):
    with mock.patch("promoter.conversations.guard_replay.past_occasions") as replayed:
        assert mate.json("status")["inbox"] == {"guard": 1}
    replayed.assert_not_called()


def test_claude_cannot_accept_it_unasked(world, author):
    world.write(FILE, author.read(FILE))
    asked = as_claude(world, ["inbox", offers(world)[0]["id"], "keep"], says_yes=False).question
    assert "start a guard" in asked
    assert not denies(world, "npm install")


def test_a_changed_suggestion_is_offered_and_the_accepted_guard_stays(author, mate):
    decide(mate, "keep")
    author.ok("guard", author.id, "--command", "yarn add")
    pull(mate, author)
    assert (denies(mate, "npm install"), denies(mate, "yarn add x")) == (True, False)
    assert "It would replace yours, which denies `npm install`." in offers(mate)[0]["evidence"]
    decide(mate, "keep")
    assert (denies(mate, "npm install"), denies(mate, "yarn add x")) == (False, True)
    author.ok("undo")
    pull(mate, author)
    assert offers(mate)[0]["evidence"][0] == "The guard denies `npm install`."


def test_a_yes_does_not_go_to_a_guard_that_was_pulled_since(mate):
    [seen] = offers(mate)
    mate.replace(FILE, NPM, YARN)
    assert "has changed" in mate.refused("inbox", seen["id"], "keep")


def test_a_dropped_one_stays_away_until_it_changes(mate):
    decide(mate, "drop")
    ran(mate, "npm install")
    mate.replace(FILE, f"- {RULE}", f"- Keep commits small\n- {RULE}")
    assert offers(mate) == []
    mate.replace(FILE, NPM, YARN)
    assert len(offers(mate)) == 1


def test_the_authors_off_takes_the_suggestion_out_and_ends_nobody_elses_guard(author, mate):
    decide(mate, "keep")
    said = author.ok("guard", author.id, "--off")
    assert "no longer suggests" in said
    assert "may be yours" not in said
    pull(mate, author)
    assert "memory:guard" not in mate.read(FILE)
    assert denies(mate, "npm install")


def test_what_a_teammate_changed_is_offered_to_the_author_and_not_overwritten(author):
    author.replace(FILE, NPM, YARN)
    assert (denies(author, "npm install"), denies(author, "yarn add x")) == (True, False)
    assert offers(author)[0]["heading"] == "Your team suggests another guard"
    author.ok("edit", author.id, "--rule", "Use pnpm for packages, and nothing else")
    assert "which stays" in author.ok("guard", author.id, "--off")
    assert YARN in comment(author)
    written = author.read(FILE)
    decide(author, "keep")
    author.append(FILE, "More.\n")
    author.append(author.json("show", author.id)["note"], "More.\n")
    author.ok("undo")
    assert author.read(FILE) == written + "More.\n"


STEPS = {
    "off": (["guard", "ID", "--off"], None),
    "another guard": (["guard", "ID", "--command", "yarn add"], "yarn add"),
    "reword": (["edit", "ID", "--rule", "Use pnpm for packages, and nothing else"], "npm install"),
    "reword its end": (["edit", "ID", "--rule", f"{RULE} or yarn"], "npm install"),
    "retire": (["retire", "ID"], None),
    "move": (["apply", "--local", "ID"], None),
}


@pytest.mark.parametrize("is_edited_since", [False, True])
@pytest.mark.parametrize("step", STEPS)
def test_it_follows_its_lesson_and_undo_brings_it_back(world, author, step, is_edited_since):
    author.learn("Always keep commits small", "--team")
    words, denied = STEPS[step]
    written, more = author.read(FILE), "More.\n" * is_edited_since
    author.ok(*(author.id if word == "ID" else word for word in words))
    world.write(FILE, author.read(FILE))
    assert [one["evidence"][0] for one in offers(world)] == [
        f"The guard denies `{denied}`."
    ] * bool(denied)
    assert warnings(world) == []
    author.append(FILE, more)
    author.ok("undo")
    assert sorted(author.read(FILE).split("\n")) == sorted((written + more).split("\n"))
    assert warnings(author) == offers(author) == []


def test_undo_takes_out_the_suggestion_that_a_run_added_but_not_a_later_one(author):
    author.ok("guard", author.id, "--off")
    for change, is_left in (("More.\n", False), ("", True)):
        author.ok("guard", author.id, "--command", "npm install")
        author.append(FILE, change) if change else author.replace(FILE, NPM, YARN)
        author.ok("undo")
        assert ("memory:guard" in author.read(FILE)) == is_left


def test_undo_of_a_retirement_gives_back_what_a_teammate_suggested(author):
    author.learn("Always keep commits small", "--team")
    author.replace(FILE, NPM, YARN)
    author.ok("retire", author.id)
    author.append(FILE, "More.\n")
    author.ok("undo")
    assert YARN in comment(author)


@pytest.mark.parametrize("is_accepted", [True, False])
def test_a_guarded_lesson_takes_only_an_accepted_guard_to_the_team(author, is_accepted):
    author.ok("apply", "--local", author.id)
    if not is_accepted:
        author.replace(author.json("show", author.id)["note"], "npm install\n", "git status\n")
    said = author.ok("apply", "--team", author.id)
    assert ("now suggests" in said) == ("memory:guard" in author.read(FILE)) == is_accepted


def test_a_guard_that_runs_already_is_suggested_when_asked_and_claude_must_ask(world):
    world.ok("add", "rule", RULE)
    world.ok("apply", "--team", name := world.entries()[0]["id"])
    world.ok("guard", name, "--command", "npm install")
    written = world.read(FILE)
    world.replace(FILE, comment(world) + "\n", "")
    assert "suggest a guard to the team" in as_claude(world, ["guard", name]).question
    assert world.read(FILE) == written


def test_it_loads_nothing_whatever_its_words(world, author):
    words = "x --> <b>@README.md</b> <!-- é"
    author.ok("guard", author.id, "--adds", words)
    world.write(FILE, author.read(FILE))
    assert words in offers(world)[0]["evidence"][0]
    with_it = world.json("status")
    world.replace(FILE, comment(world) + "\n", "")
    assert all(with_it[key] == world.json("status")[key] for key in ("cost", "room"))


def test_it_takes_no_room_from_lessons(author):
    author.settings("global_characters: 1000")
    author.ok("guard", author.id, *(f"--adds={letter * 150}" for letter in "ghijklmn"))
    assert len(comment(author)) > 1000
    assert author.learn("Always keep commits small", "--team")


def test_it_does_not_pass_to_a_lesson_that_replaces_its_own(author):
    [entry] = author.entries()
    author.ok("add", "rule", "Always install packages with bun", "--supersedes", entry["id"])
    author.ok("apply", "--team", author.entries()[-1]["handle"])
    assert author.lines(FILE) == ["- Always install packages with bun"]
    assert "memory:guard" not in author.read(FILE)


def test_a_home_path_stays_out_of_the_shared_file(author):
    said = author.ok("guard", author.id, "--path", f"{author.home.path}/notes/*")
    assert "is not suggested to the team" in said
    assert NPM in comment(author)


def test_it_stands_below_the_comment_that_names_errors(world):
    error = "ModuleNotFoundError: No module named 'yamlish'"
    entry = f"## ERR-20260301-001 | status:new | Stops\nError: {error}\nSolution: Run bootstrap\n"
    world.write(world.errors, entry)
    world.ok("apply", "--team", "ERR-20260301-001")
    world.ok("guard", "ERR-20260301-001", "--command", "make", "--needs", "bootstrap")
    world.ok("edit", "ERR-20260301-001", "--rule", "First run the bootstrap script")
    kinds = [line.split()[1] for line in world.read(FILE).splitlines()[4:6]]
    assert kinds == ["promote-memory:fixes", "promote-memory:guard"]


def test_git_merges_a_new_guard_with_a_change_to_the_lesson_above(author, mate):
    other = author.learn("Never force a push", "--team")
    pull(mate, author)
    mate.replace(FILE, NPM, YARN)
    mate.git("commit", "-q", "-am", "yarn")
    author.ok("guard", other, "--command", "git push", "--with=--force")
    pull(mate, author)
    assert [one["evidence"][0] for one in offers(mate)] == [
        "The guard denies `yarn add`.",
        "The guard denies `git push` with `--force`.",
    ]


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ('{"command": ', "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ('{"run": "make"}', "only the keys"),
        ('["npm"]', "only the keys"),
        ('{"command": [3]}', "text on one line"),
        (json.dumps({"command": ["npm\x1b[2J"]}), "text on one line"),
        (json.dumps({"command": ["npm"], "with": ["ghp_" + "a1B2" * 9]}), "secret"),
        (f"{NPM}\n", "one whole comment"),
    ],
    ids=range(8),
)
def test_a_damaged_one_is_a_warning_with_its_place(mate, new, cause):
    mate.replace(FILE, NPM, new)
    [(line, message)] = warnings(mate)
    assert (line, cause in message, offers(mate)) == (5, True, [])


@pytest.mark.parametrize("guard", [{"command": ["'"]}, {"command": ["&&"]}, {"path": ["[", "\\"]}])
def test_odd_words_do_not_break_the_inbox(mate, guard):
    ran(mate, "npm install")
    mate.replace(FILE, NPM, json.dumps(guard))
    assert len(offers(mate)) + len(warnings(mate)) == 1


def test_it_does_not_pass_to_another_line_until_it_is_mended(mate):
    mate.replace(FILE, RULE, "Keep commits small")
    [(line, message)] = warnings(mate)
    assert (line, offers(mate)) == (5, [])
    mate.replace(FILE, comment(mate).split()[2], message.split()[-1])
    assert (warnings(mate), len(offers(mate))) == ([], 1)


def test_a_second_one_from_a_merge_is_a_warning(mate):
    mate.replace(FILE, comment(mate), f"{comment(mate)}\n{comment(mate).replace(NPM, YARN)}")
    assert warnings(mate) == [(6, "this guard is not offered: its lesson has two; delete one")]


def test_a_link_out_of_the_repository_is_neither_read_nor_written(author, mate):
    for world in (author, mate):
        text = world.read(FILE).replace(NPM, YARN) + "<!-- promote-memory:guard x -->\n"
        outside = world.write(world.root.parent / "private.md", text)
        (world.root / FILE).unlink()
        (world.root / FILE).symlink_to(outside)
        assert offers(world) == warnings(world) == []
    assert "is not suggested" in author.ok("guard", author.id, "--command", "npm ci")
    assert author.read(FILE) == text


def test_what_the_rule_prescribes_is_spared(mate):
    mate.replace(FILE, "with pnpm, never with npm", "with `uv run pytest`, never bare pytest")
    mate.replace(FILE, NPM, '{"command": ["pytest"]}')
    decide(mate, "keep")
    assert (denies(mate, "pytest"), denies(mate, "uv run pytest")) == (True, False)


def test_a_dry_run_says_when_the_team_file_would_change(author):
    def preview(*flags):
        return author.ok("guard", author.id, *flags, "--dry-run")

    before = author.read(FILE)
    assert f"{FILE} would change, to suggest" in preview("--command", "yarn add")
    assert f"{FILE} would change, to stop suggesting" in preview("--off")
    assert FILE not in preview("--command", "npm install")
    assert FILE not in preview("--command", "yarn add", "--watch")
    assert author.read(FILE) == before
