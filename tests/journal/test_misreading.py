"""Input is read as a person would read it, or left unpromoted with a warning at its line."""

import pytest

HEADER = "## ERR-20260301-001 | status:new | Build hangs\n"
CAUSE = "Root cause: stale lock\n"
BODY = CAUSE + "Solution: delete build.lock\n"
LESSON = "Build hangs: delete build.lock (cause: stale lock)"
SECOND = (
    "## ERR-20260301-002 | status:new | Login is slow\nRoot cause: a scan\nSolution: index it\n"
)
DOCUMENT = (
    "## Root Cause\nThe resizer ignores EXIF.\n## Solution\nCall `exif_transpose` first.\n"
    "## Prevention\n- Consider adding this to the checklist.\n"
)


def read(world, text):
    """The entries, and the lines that have a warning."""
    plan = world.json("plan", "--from", world.write("journal.md", text))
    return plan["entries"], [warning["line"] for warning in plan["warnings"]]


def lessons(world, text):
    """What is promoted, from a journal that gives no warning and keeps its handles when marked."""
    entries, warned = read(world, text)
    assert warned == []
    world.ok("apply", "--from", world.root / "journal.md")
    after = world.entries("--from", world.root / "journal.md")
    assert [entry["handle"] for entry in after] == [entry["handle"] for entry in entries]
    assert "promote" not in [entry["action"] for entry in after]
    return [entry["lesson"] for entry in entries if entry["action"] == "promote"]


@pytest.mark.parametrize(
    "header",
    [
        "## ~~ERR-20260301-001 | status:new | Build hangs~~",
        "~~ERR-20260301-001 | status:new | Build hangs~~",
        "## ERR-20260301-001 | rejected | Build hangs",
        "## ERR-20260301-001 | Build hangs | won't fix",
        "## ERR-20260301-001 Build hangs (status: rejected)",
        "## ERR-20260301-001 | status:~~new~~ rejected | Build hangs",
        "## ERR-20260301-001 | status:new -> rejected | Build hangs",
        "## ERR-20260301-001 | status:new | [OBSOLETE] Build hangs",
        "## ~~2026-03-01: Build hangs~~",
        HEADER + "Status: rejected",
    ],
)
def test_an_entry_that_is_shown_as_closed_is_closed(world, header):
    entries, _ = read(world, f"{header}\n{BODY}")
    assert [entry["code"] for entry in entries] == ["closed"]


def test_a_title_that_opens_with_a_status_word_closes_nothing(world):
    text = HEADER.replace("Build hangs", "Duplicate keys") + BODY
    assert lessons(world, text) == [LESSON.replace("Build hangs", "Duplicate keys")]


@pytest.mark.parametrize(
    ("text", "codes", "line"),
    [
        (
            f"{HEADER}{CAUSE}<<<<<<< HEAD\nSolution: wait\n=======\nSolution: restart\n"
            f">>>>>>> topic\n\n{SECOND}",
            ["incomplete", "qualified"],
            3,
        ),
        (
            "## Tips\n- Never seed twice.\n<<<<<<< HEAD\n- Always use npm.\n=======\n"
            "- Always use yarn.\n>>>>>>> topic\n- Never push tags.\n",
            ["qualified", "incomplete", "incomplete", "qualified"],
            3,
        ),
    ],
)
def test_neither_side_of_a_git_conflict_is_promoted(world, text, codes, line):
    entries, warned = read(world, text)
    assert ([entry["code"] for entry in entries], warned[0]) == (codes, line)


def test_a_conflict_that_is_quoted_as_the_error_is_only_text(world):
    quoted = "Error:\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n```\n"
    assert lessons(world, HEADER + quoted + BODY) == [LESSON]


@pytest.mark.parametrize("padding", ["", " "])
@pytest.mark.parametrize(("first", "second"), [("utf-16", "utf-8"), ("utf-8", "utf-16")])
def test_text_appended_in_another_encoding_is_reported(world, first, second, padding):
    data = (HEADER + padding + BODY).encode(first) + (padding + SECOND * 2).encode(second)
    data += b"\n" * (first == "utf-16" and len(data) % 2)
    entries, warned = read(world, data)
    assert [entry["id"] for entry in entries] == ["ERR-20260301-001"]
    assert entries[0]["action"] != "promote" or entries[0]["lesson"] == LESSON
    assert 4 in warned


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Always seed first.\n", [1]),
        ("# Learnings\n\nThe staging box is slow.\n\nIt has one core.\n", [3, 5]),
        ("Always seed first.\n§\nNever deploy on Friday.\n", [1, 3]),
        ("| Thing | Remark |\n|---|---|\n| seeds | run them first |\n", [1, 3]),
        ('{"rule": "Always seed first"}\n', [1]),
        ('[\n  {\n    "rule": "Always seed first"\n  }\n]\n', [3]),
    ],
)
def test_text_that_is_no_entry_has_a_warning(world, text, lines):
    assert read(world, text) == ([], lines)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (HEADER + BODY + "---\nNever on the release host.\n", 5),
        (HEADER + BODY + "**Fix**: or restart\n", 4),
        (HEADER + BODY + "\n## Notes\n- Never seed twice.\n", 6),
        ("## Tips\n- Never seed twice.\n\nThe staging box is slow.\n", 4),
    ],
)
def test_text_that_an_entry_leaves_out_has_a_warning(world, text, line):
    assert read(world, text)[1] == [line]


@pytest.mark.parametrize("underline", ["", "-----\n"])
def test_a_title_may_stand_above_its_id(world, underline):
    text = (
        f"Build hangs\n{underline}ERR-20260301-001\n{BODY}\n"
        f"Login is slow\n{underline}ERR-20260301-002\nRoot cause: a scan\nSolution: index it\n"
    )
    assert lessons(world, text) == [LESSON, "Login is slow: index it (cause: a scan)"]


def test_an_underlined_title_is_a_heading(world):
    text = f"Build hangs\n---\n\n{BODY}\nLogin is slow\n---\nCause: a scan\nFix: index it\n"
    assert lessons(world, text) == [LESSON, "Login is slow: index it (cause: a scan)"]


@pytest.mark.parametrize(
    "top", ["---\ntitle: Thumbnails are rotated\n---\n", "# Thumbnails are rotated\n\n"]
)
def test_a_file_whose_headings_are_labels_is_one_entry(world, top):
    assert lessons(world, top + DOCUMENT) == [
        "Thumbnails are rotated: Call `exif_transpose` first (cause: The resizer ignores EXIF)"
    ]


def test_a_bullet_may_open_with_a_status_word(world):
    text = (
        "## Database\n- Rejected uploads: never retry them.\n"
        "- duplicate-row check: always compare ids.\n- Never seed twice.\n"
    )
    assert [entry["line"] for entry in read(world, text)[0]] == [2, 3, 4]


def test_instructions_under_an_instruction_reach_the_line(world):
    text = (
        "## Always check the release\n- Tag after the changelog.\n- Never upload from a laptop.\n"
    )
    assert lessons(world, text) == [
        "Always check the release: Tag after the changelog. Never upload from a laptop."
    ]


@pytest.mark.parametrize(
    "fix", ["run `jobs | status: all`, then kill them", "run jobs | status: all"]
)
def test_a_label_inside_a_command_is_only_text(world, fix):
    assert lessons(world, f"{HEADER}{CAUSE}Solution: {fix}\n") == [
        f"Build hangs: {fix} (cause: stale lock)"
    ]


@pytest.mark.parametrize(
    "label", ["**TL;DR**: ", "**再発防止ルール**: ", "Golden rule: ", "### TL;DR\n"]
)
def test_a_conclusion_states_the_rule(world, label):
    text = f"## 2026-03-01: Totals are wrong\n{label}Always divide feed prices by 100.\n"
    assert lessons(world, text) == ["Totals are wrong: Always divide feed prices by 100."]


def test_advice_that_is_too_long_to_read_whole_is_not_promoted(world):
    text = f"{HEADER}{CAUSE}Solution: {'delete it. ' * 800}NEVER on the release host\n"
    entries, warned = read(world, text)
    assert ([entry["code"] for entry in entries], warned) == (["incomplete"], [1])


def test_masking_is_reported_with_its_line(world):
    assert read(world, f"{HEADER}{CAUSE}Solution: set password=fake0fake0\n")[1] == [3]


@pytest.mark.parametrize(
    "situation", ["**[2026-03-01] Large uploads time out**", "Large uploads time out"]
)
def test_a_napkin_gives_its_lessons_and_not_its_upkeep(world, situation):
    text = (
        "## Curation Rules\n- Always keep this file short.\n- Never list a thing twice.\n"
        f"## Shell\n1. {situation}\n   Do instead: pass `--chunked`.\n"
    )
    assert lessons(world, text) == ["Large uploads time out: pass `--chunked`."]


def test_the_action_is_the_rule_beside_a_learning(world):
    text = (
        "## 2026-03-01 - Slow order list\n**Learning:** Each row makes its own query.\n"
        "**Action:** Use `select_related`.\n"
    )
    assert lessons(world, text) == ["Slow order list: Use `select_related`."]


@pytest.mark.parametrize(
    "text",
    [
        "### [TEMPLATE] Forgot the migration\n**Rule**: Always migrate before a deploy\n",
        "## Forgot the migration (example)\n**Rule**: Always migrate before a deploy\n",
        "# Lessons\n- Created: 2026-03-01\n- Author: Kim\n",
        "## Info\n- **Created**: 2026-03-01\n- **Author**: Kim\n",
    ],
)
def test_templates_and_bylines_are_no_entries(world, text):
    assert read(world, text) == ([], [])


@pytest.mark.parametrize(
    "place",
    [
        ".codex/napkin.md",
        ".claude/napkin.md",
        ".claude/lessons.md",
        ".Jules/bolt.md",
        "docs/solutions/hang.md",
        "docs/solutions/build/hang.md",
    ],
)
def test_other_tools_journals_are_found(world, place):
    world.write(place, HEADER + BODY)
    world.write("docs/solutions/README.md", SECOND)
    assert [entry["file"] for entry in world.entries()] == [str(world.root / place)]


@pytest.mark.parametrize(
    "fix", ["cd build # not src\nrm build.lock", "```sh\nmake\n\n  make -j\n```"]
)
def test_add_keeps_line_breaks_and_fences(world, fix):
    world.ok("add", "error", "Hang", "--cause", "lock", "--solution", fix)
    assert fix in world.read(world.errors)


def test_added_text_does_not_pose_as_a_header_label_or_status(world):
    fix = f"wait\nStatus: rejected\n{SECOND}```"
    world.ok("add", "error", "Hang (status: rejected)", "--cause", "lock", "--solution", fix)
    world.ok("add", "error", "Lint fails", "--cause", "old rules", "--solution", "upgrade")
    plan = world.json("plan")
    assert [entry["code"] for entry in plan["entries"]] == ["qualified", "qualified"]
    assert plan["warnings"] == []


def test_a_marker_in_a_fence_on_standard_input_opens_no_entry(world):
    fence = "```\nERROR: no space\n\nTASK: x\n```"
    world.ok("add", stdin=f"ERROR: Hang\nCause: a full disk\nSolution: look for\n{fence}\n")
    assert fence in world.read(world.errors)
    assert len(world.entries()) == 1


def test_a_very_long_input_is_refused(world):
    assert "characters" in world.refused("add", stdin="TASK: x\n" + "a b\n" * 200_000)


@pytest.mark.parametrize(
    "heading", ["Rejected ideas", "Archived", "Old rules (no longer apply)", "~~Database~~"]
)
def test_bullets_under_a_withdrawn_heading_are_closed(world, heading):
    text = f"## {heading}\n- Always squash.\n- Never rebase.\n"
    text += "## Rejected uploads\n- Never retry an upload.\n"
    assert lessons(world, text) == ["Never retry an upload."]


def test_a_closing_word_after_a_dash_closes_an_entry(world):
    assert lessons(world, "## ERR-20260301-001 Build hangs — rejected\n" + BODY) == []


def test_a_second_bullet_with_the_same_label_is_a_second_entry(world):
    text = "- rule: Always seed first\n  why: tests need rows\n- rule: Never push to main\n"
    assert lessons(world, text) == ["Always seed first", "Never push to main"]


@pytest.mark.parametrize("heading", ["Never do these", "Don't", "Avoid"])
def test_bullets_under_a_forbidding_heading_are_warnings(world, heading):
    text = f"## {heading}\n- Push to main.\n- Use sudo with pip.\n"
    assert lessons(world, text) == ["Avoid: Push to main.", "Avoid: Use sudo with pip."]
