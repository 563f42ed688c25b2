import pytest


def found(world, query):
    return [one["line"] for one in world.json("search", query)["results"]]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("deployment", "We deploy on Fridays"),
        ("deploy", "Deployments need a ticket"),
        ("deployed", "Deployments need a ticket"),
        ("validate", "Validation runs first"),
        ("retries", "Retry twice"),
        (".env", "Keys lie in .env.local"),
        ("cafe", "The café menu"),
        ("café", "The CAFE menu"),
        ("cafe\u0301", "The café menu"),
        ("cache", "Clear buildCacheDir"),
        ("c++", "Written in C++"),
        ("??", "Prefer ?? here"),
        ("deployment", "先deploy再测试"),
        ('"near" OR (x*', "Keep it near"),
    ],
)
def test_a_word_is_found_in_a_line_an_entry_and_a_note(world, query, text):
    world.write("CLAUDE.md", f"- Written in C\n- {text}\n")
    world.write(world.memory / "about.md", f"Other words\n\n{text}\n")
    world.ok("add", "decision", text)
    results = world.json("search", query)["results"]
    assert sorted(one["kind"] for one in results) == ["decision", "line", "note"]
    assert all(text in one["text"] for one in results)


def test_the_form_that_was_typed_ranks_first(world):
    world.write("CLAUDE.md", "- Ask to deploy it\n- One deployment a day\n- Other words\n")
    assert found(world, "deployment") == [2, 1]
