import pytest

from tests.entries import error, improving
from tests.world import FIXTURES

JOURNALS = FIXTURES / "journals"
EXPECTED = {
    "native": {3: "qualified", 7: "qualified", 11: "qualified", 15: "closed"},
    "self-improving": {15: "qualified", 32: "qualified", 44: "closed"},
    "dated": {7: "qualified", 11: "qualified", 17: "closed", 21: "incomplete"},
    "titled": {5: "qualified", 10: "qualified", 17: "qualified", 18: "qualified"},
    "short-id": {7: "qualified", 12: "qualified"},
    "bullets": {5: "qualified", 6: "qualified", 7: "incomplete"},
    "irregular": {5: "qualified", 14: "qualified", 29: "qualified", 30: "incomplete"},
    "template-only": {},
}
SAVED = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "no final newline": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "tabs": lambda text: text.replace(": ", ":\t").replace(" | ", "\t|\t").encode(),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("dialect", EXPECTED)
def test_each_dialect_is_read_marked_and_restored_however_it_was_saved(world, dialect, saved):
    data = SAVED[saved]((JOURNALS / f"{dialect}.md").read_text("utf-8"))
    journal = world.write("journal.md", data)

    first = world.json("apply", "--from", journal)
    assert {entry["line"]: entry["code"] for entry in first["entries"]} == EXPECTED[dialect]
    assert first["warnings"] == []

    after = world.snapshot()
    second = world.json("apply", "--from", journal)["entries"]
    assert [e["handle"] for e in second] == [e["handle"] for e in first["entries"]]
    assert "promote" not in [entry["action"] for entry in second]
    assert world.snapshot() == after

    world.append(world.memory_md, "- a later line\n")
    world.ok("undo")
    assert journal.read_bytes() == data


@pytest.mark.parametrize(
    ("dialect", "marks"),
    [
        (
            "native",
            [
                "001 | status:promoted | Tests",
                "001 | status:promoted | 端口",
                "status:promoted (was pending)",
            ],
        ),
        (
            "self-improving",
            ["**Status**: promoted\n**Promoted**: MEMORY.md (was ✅ resolved (checked"],
        ),
        ("dated", ["by hand\n**Status**: promoted\n", "- **Status**: promoted\n- **症状**"]),
        ("short-id", ["- **Statut** : promoted (was CORRIGÉ)\n"]),
        ("bullets", ["rewrites imports <!-- status:promoted -->\n"]),
    ],
)
def test_marks_are_in_the_entrys_dialect_and_come_off_a_changed_journal(world, dialect, marks):
    text = (JOURNALS / f"{dialect}.md").read_text("utf-8")
    journal = world.write("journal.md", text)
    world.ok("apply", "--from", journal)
    assert [mark for mark in marks if mark not in world.read(journal)] == []

    world.write(journal, "<!-- moved down -->\n" + world.read(journal))
    world.ok("undo")
    assert world.read(journal) == "<!-- moved down -->\n" + text


@pytest.mark.parametrize(
    "place",
    [
        "memory/errors.md",
        ".learnings/ERRORS.md",
        "Tasks/Lessons.MD",
        ".claude/learnings.md",
        ".claude/memory/errors.md",
    ],
)
def test_usual_places_need_no_configuration(world, place):
    world.write(place, error())
    world.write("errors.md", error(2, "API documentation"))
    assert [entry["file"] for entry in world.entries()] == [str(world.root / place)]


def test_with_no_journal_it_says_where_it_looked(world):
    assert str(world.memory) in world.ok("apply")
    assert "/remember" in world.brief()[2]


def test_labels_and_statuses_match_in_any_case(world):
    world.write(
        world.errors, "err-20260301-001 | STATUS:New | Title\nROOT CAUSE: a b\nsolution: c d\n"
    )
    world.ok("apply")
    assert "STATUS:promoted" in world.read(world.errors)


def test_the_summary_is_used_and_never_the_slug(world):
    world.write(".learnings/ERRORS.md", improving())
    assert world.entries()[0]["lesson"] == "The linker cannot find libssl: Install libssl-dev"


def test_the_resolution_beats_a_guess(world):
    notes = "### Resolution\n- **Resolved**: 2026-03-02\n- **Notes**: Set `OPENSSL_DIR`\n\n"
    world.write(".learnings/ERRORS.md", improving(fix="Try reinstalling", tail=notes))
    assert world.entries()[0]["lesson"].endswith(": Set `OPENSSL_DIR`")


@pytest.mark.parametrize("later", ["", "Error:\n```\nboom\n```\n", "Error:\n```text\nboom\n```\n"])
def test_an_unclosed_fence_swallows_no_entry(world, later):
    world.write(
        world.errors,
        error() + "```\noutput\n\n" + error(2, "Lint fails", "old rules", "upgrade") + later,
    )
    plan = world.json("plan")
    assert [entry["code"] for entry in plan["entries"]] == ["qualified", "qualified"]
    assert [(w["line"], "never closed" in w["message"]) for w in plan["warnings"]] == [(5, True)]


@pytest.mark.parametrize(
    "damage", ["先备份".encode("gbk"), "café".encode("cp1252"), "cafÃ©".encode()]
)
def test_garbled_text_is_reported_and_never_promoted(world, damage):
    data = error(fix="XX").encode().replace(b"XX", damage) + error(2, "Lint fails").encode()
    world.write(world.errors, data)
    plan = world.json("apply")
    assert [entry["code"] for entry in plan["entries"]] == ["incomplete", "qualified"]
    assert [warning["line"] for warning in plan["warnings"]] == [3]
    assert world.errors.read_bytes() == data.replace(b"002 | status:new", b"002 | status:promoted")


def test_stretches_that_are_not_read_get_a_warning(world):
    pasted = improving() + "**Status**: pending\n\n### Summary\nIts heading was lost\n\n"
    world.write(world.errors, pasted + error(2, fix="pass --run" + error(3)))
    messages = [warning["message"] for warning in world.json("plan")["warnings"]]
    assert "no heading" in messages[0]
    assert "middle of this line" in messages[1]


def test_an_unlabelled_entry_can_be_promoted_by_name(world):
    world.write("tasks/lessons.md", "## 2026-03-01: Stale prices\n\nThe CDN keeps them a day.\n")
    (entry,) = world.entries()
    assert "no stated rule" in entry["reason"]
    world.ok("apply", entry["handle"])
    assert world.lines()[0].endswith("— The CDN keeps them a day.")


def test_settings_extend_labels_and_status_words(world):
    world.write(
        world.errors, "ERR-20260301-001 | status:klaar | Bouw faalt\nOorzaak: a b\nOplossing: c d\n"
    )
    assert world.codes() == ["unconfirmed"]
    world.settings(
        "labels: {cause: [Oorzaak], solution: [Oplossing]}\nstatuses: {resolved: [klaar]}"
    )
    assert world.codes() == ["qualified"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("memory_lesons: 3", ["memory_lesons", "Did you mean `memory_lessons`"]),
        ("memory_lessons: many", ["memory_lessons", "whole number"]),
        ("hooks: {failur: false}", ["hooks.failur", "`failure`"]),
        ("labels: {soluton: [x]}", ["labels.soluton", "`solution`"]),
        ("team_file: ../x.md", ["team_file"]),
        ("kinds: {idea: {prefixes: [ERR]}}", ["kinds.idea.prefixes"]),
        ("hooks: {stop: false}\nhooks: {prime: false}", ["line 2", "`hooks` is given twice"]),
        ("a: [", ["line 1"]),
        ("- a", ["mapping"]),
    ],
)
def test_a_mistake_in_the_settings_names_the_file_the_key_and_the_fix(world, text, words):
    world.settings(text)
    message = world.refused("plan")
    assert [word for word in ["settings.yaml", *words] if word not in message] == []


def test_an_anti_pattern_does_not_become_advice(world):
    world.write(
        "tasks/lessons.md", "## Anti-patterns\n\n### Store tokens in cookies\n\nThey leak.\n"
    )
    assert world.entries()[0]["lesson"] == "Avoid: Store tokens in cookies"


def lines_of(world, text):
    journal = world.write("journal.md", text)
    return [entry["line"] for entry in world.json("plan", "--from", journal)["entries"]]


def test_a_bold_id_above_its_fields_opens_an_entry(world):
    text = (
        "## Storage\n\n"
        "**S3-less** is our name for the local mode.\n\n"
        "**FS-01** — Uploads vanish\n- **Cause**: /tmp is wiped\n- **Fix**: write to /srv\n\n"
        "**FS-02: Backups stall**\n\n- **Cause**: a stale lock\n- **Fix**: run `restic unlock`\n"
    )
    assert lines_of(world, text) == [5, 9]
    world.ok("apply", "--from", world.root / "journal.md")
    assert sorted(line.partition("]")[0] for line in world.lines()) == [
        "- [Backups stall",
        "- [Uploads vanish",
    ]
    assert lines_of(world, world.read("journal.md")) == [5, 10]


@pytest.mark.parametrize(
    "text",
    [
        error() + "\n**CVE-2026-0001**: the same hole\nCause: old zlib\nFix: upgrade\n",
        "## The audit fails\nCause: old zlib\n\n**CVE-2026-0001**: the hole\nFix: upgrade\n",
    ],
)
def test_a_bold_id_inside_an_entry_opens_none(world, text):
    assert lines_of(world, text) == [1]


def test_bold_words_that_recur_under_each_heading_are_labels_in_any_language(world):
    entry = "## {}\n- **Kuvaus:** {}\n- **Korjaus:** {}\n\n"
    text = entry.format("Testit jumittuvat", "vahti ei lopu", "anna `--run`") + entry.format(
        "Portti varattu", "vanha palvelin", "sulje se"
    )
    assert lines_of(world, text) == [1, 5]


@pytest.mark.parametrize("ending", ["", "\n\n\n## Later\n"])
@pytest.mark.parametrize(
    ("heading", "items", "expected"),
    [
        ("2026-03-01: Slow queue", ["Symptom: jobs wait", "Two workers died", "It is fine"], [1]),
        ("2026-03-01: Slow queue", ["Jobs wait", "Two workers died", "Fix: restart them"], [1]),
        ("Gotchas", ["Pin the linter", "Rule: never push tags", "Quote every path"], [2, 3, 4]),
    ],
)
def test_one_labelled_item_in_a_list_is_read_the_same_whatever_follows(
    world, heading, items, expected, ending
):
    text = f"## {heading}\n" + "\n".join(f"- {item}" for item in items) + ending
    assert lines_of(world, text) == expected


def test_facts_under_a_subheading_are_one_entry(world):
    text = "## Services\n\n### Mail relay\n- It listens on 2525\n- Its queue is in /var/mail\n"
    assert lines_of(world, text) == [3]


@pytest.mark.parametrize("topic", ["Build and release", "Test / deploy", "Build & Deploy"])
def test_a_topic_that_opens_with_a_verb_is_no_instruction(world, topic):
    text = f"## {topic}\n- The runner has no Docker\n- Tags are signed\n"
    assert lines_of(world, text) == [2, 3]
