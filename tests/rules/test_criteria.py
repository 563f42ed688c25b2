import pytest

from tests.entries import error, improving, learning


@pytest.mark.parametrize(
    ("entry", "code"),
    [
        (error(), "qualified"),
        (error(status=""), "qualified"),
        (error(cause="Unknown flags are dropped"), "qualified"),
        (error(cause=""), "incomplete"),
        *(
            (error(fix=blank), "incomplete")
            for blank in ("", "...", "TBD - soon", "待填写", "unknown", "<fix>")
        ),
        (error(status="pending"), "unconfirmed"),
        *((error(status=word), "closed") for word in ("promoted", "rejected", "retired")),
        (learning(day="20260320"), "qualified"),
        (learning(context=""), "incomplete"),
        (learning(status="draft", day="20260313"), "qualified"),
        (learning(status="pending", day="20260314"), "too_young"),
        (improving(status="fixed"), "qualified"),
        (improving(status="pending"), "unconfirmed"),
        (improving(status="pending", tail="### Metadata\n- Recurrence-Count: 3\n"), "qualified"),
        (improving(status="wont_fix"), "closed"),
        (improving(fix="Investigate and fix the issue"), "held"),
    ],
)
def test_what_qualifies(world, entry, code):
    world.write(world.errors, entry)
    assert world.codes() == [code]


@pytest.mark.parametrize(
    ("context", "target"),
    [
        *(
            (text, "global")
            for text in ("all projects", "Any project", "universal", "所有项目", "任意项目", "通用")
        ),
        ("never commit keys in any project", "global"),
        ("applies to all projects that use Docker", "global"),
        ("the app stores, in all projects", "global"),
        ("network requests, in all projects", "global"),
        ("not for all projects", "project"),
        ("does not apply to all projects", "project"),
        ("universal binary builds", "project"),
        ("all projects in this monorepo", "project"),
        ("the page that lists all projects", "project"),
        ("any project file", "project"),
        ("不适用于所有项目", "project"),
        ("通用组件", "project"),
        ("本项目通用", "project"),
        ("所有项目都不适用", "project"),
        ("Django models, in all projects", "project"),
        ("the `app` build, all projects", "project"),
        ("the requests library, in all projects", "project"),
        ("{root}/scripts, all projects", "project"),
    ],
)
def test_scope_words_are_read_as_a_person_would(world, context, target):
    world.write(
        "pyproject.toml",
        '[project]\nname = "app"\ndependencies = [\n "django>=4",\n "requests",\n]\n',
    )
    world.write(world.learnings, learning(context=context.format(root=world.root)))
    assert world.entries()[0]["target"] == target


@pytest.mark.parametrize(
    ("cause", "target"),
    [
        ("nx runs lint on all projects", "project"),
        ("the binary is universal", "project"),
        ("this affects all projects", "global"),
    ],
)
def test_words_that_describe_the_fault_state_no_scope(world, cause, target):
    world.write(world.errors, error(cause=cause))
    assert world.entries()[0]["target"] == target


def test_a_flag_beats_the_scope_field_which_beats_the_words(world):
    world.write(world.learnings, learning(context="all projects", scope="project"))
    assert world.entries()[0]["target"] == "project"
    assert world.entries("--global", "LEARN-20260301-001")[0]["target"] == "global"
    world.write(world.learnings, learning(context="my_app.v2", scope="global"))
    assert world.entries()[0]["target"] == "global"
    assert world.entries("--local", "LEARN-20260301-001")[0]["target"] == "project"


@pytest.mark.parametrize("from_claude", [False, True])
def test_global_is_earned_and_the_printed_command_moves_the_lesson(world, from_claude):
    source = {"source": "claude"} if from_claude else {}
    journal = world.learnings if from_claude else "memory/learnings.md"
    world.write(journal, learning(context="all projects", scope="global", **source))

    command = world.ok("apply").rpartition("promote-memory ")[2]
    assert not world.claude_md.exists()

    world.ok(*command.split())
    assert (len(world.lines(world.claude_md)), world.lines()) == (1, [])


def test_a_condition_beside_the_scope_words_stays_in_the_line(world):
    world.write(
        world.learnings, learning(1, "Skip the review", "docs-only changes in all projects")
    )
    assert world.entries()[0]["lesson"].startswith("docs-only changes")


def test_an_ambiguous_id_is_refused_with_its_candidates(world):
    world.write(world.errors, error() + error(1, "Lint fails", "old rules", "upgrade"))
    message = world.refused("apply", "ERR-20260301-001")
    assert all(entry["handle"] in message for entry in world.entries())
    assert "plan" in world.refused("apply", "ERR-404")
