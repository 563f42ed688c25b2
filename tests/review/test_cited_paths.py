"""`status` tells of a path in the instructions that git has renamed or deleted."""

import pytest


def gone(world):
    advice = world.json("status")["advice"]
    return [(one["line"], one["message"]) for one in advice if one["code"] == "path_gone"]


@pytest.fixture
def shop(world):
    for name in ("tools/reset.sh", "docs/my café.txt", "app/[id].tsx", "config.py", ".env"):
        world.write(name, f"the text of {name}\n")
    world.commit()
    return world


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("Reset with `tools/reset.sh`", "tools/reset.sh"),
        ("Run ./tools/reset.sh.", "tools/reset.sh"),
        ("运行tools/reset.sh即可", "tools/reset.sh"),
        ("Scripts lie in `tools/`", "tools"),
        ("Read `docs/my café.txt`", "docs/my café.txt"),
        ("The page is app/[id].tsx", "app/[id].tsx"),
        ("Settings: config.py:12", "config.py"),
    ],
)
def test_a_deleted_path_is_reported_at_its_line(shop, text, path):
    shop.write("CLAUDE.md", f"# Shop\n- {text}\n")
    assert gone(shop) == []
    shop.git("--literal-pathspecs", "rm", "-qr", path)
    assert gone(shop) == [(2, f"cites {path}, which git has deleted")]
    shop.commit()
    assert gone(shop) == [(2, f"cites {path}, which git has deleted")]


def test_renames_are_followed_to_the_present_name(shop):
    shop.write(".claude/rules/db.md", "---\npaths: db/**\n---\n```\ntools/reset.sh --all\n```\n")
    shop.git("mv", "tools", "bin")
    shop.commit()
    assert gone(shop) == [(5, "cites tools/reset.sh, which git has renamed to bin/reset.sh")]
    shop.git("mv", "bin/reset.sh", "bin/wipe.sh")
    assert gone(shop) == [(5, "cites tools/reset.sh, which git has renamed to bin/wipe.sh")]


def test_a_path_that_may_be_right_raises_no_alarm(shop):
    shop.git("rm", "-q", "tools/reset.sh", ".env")
    shop.git("mv", "config.py", "app")
    shop.write(".gitignore", ".env\n")
    shop.write(shop.claude_md, "- Look for tools/reset.sh\n")
    shop.write(
        "CLAUDE.md",
        "- The build writes dist/app.js, and/or ../out/app.js\n"
        "- Copy the example to `.env`\n"
        "- Settings are in `config.py`\n"
        "- `tools/reset.sh` was removed; use make\n"
        "- See https://example.invalid/tools/reset.sh and ~/tools/reset.sh\n",
    )
    shop.commit()
    assert gone(shop) == []
