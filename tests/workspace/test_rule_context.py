import pytest

from tests.hooks.test_guard_hook import call

FENCE = "Before each commit, run:\n\n```bash\n# both\nmake lint  # quick\nmake test\n```\n"


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("**DON'T:**\n- Use tabs\n- Run npm\n", 3, "DON'T: Run npm"),
        ("## Things to avoid\n\n1. Run npm\n", 3, "Things to avoid: Run npm"),
        ("## Things to avoid\n\n- Never run npm\n", 3, "Never run npm"),
        ("## Tools\n- Run pnpm\n", 2, "Run pnpm"),
        ("This is not a library.\n- Run pnpm\n", 2, "Run pnpm"),
        (FENCE, 1, "Before each commit, run: make lint; make test"),
        ("Always do these:\n- lint\n- test\n\nOther words\n", 1, "Always do these: lint; test"),
    ],
)
def test_a_line_is_told_with_what_completes_it(world, text, line, expected):
    rules = world.write("CLAUDE.md", text)
    world.ok("guard", f"{rules}:{line}", "--command", "npm")

    denial = call(world, "npm install")["hookSpecificOutput"]["permissionDecisionReason"]

    assert f"\n- {expected}\n" in denial
    assert world.json("status")["followed"][0]["text"] == expected
