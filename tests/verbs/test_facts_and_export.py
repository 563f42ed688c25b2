from tests.entries import error


def test_a_fact_is_primed_found_from_both_ends_and_retired(world):
    world.ok(
        "add", stdin="FACT: storefront uses bun\nFACT: bun uses storefront\nFACT: api has jobs"
    )
    assert "storefront uses bun" in world.ok("prime")
    found = [(one["subject"], one["object"]) for one in world.json("search", "bun")["facts"]]
    assert sorted(found) == [("bun", "storefront"), ("storefront", "bun")]
    world.ok("retire", "FACT-20260320-001")
    assert "storefront uses bun" not in world.ok("prime")
    assert len(world.json("search", "bun")["facts"]) == 1


def test_another_relation_is_refused_with_the_list(world):
    said = world.refused("add", "fact", "storefront likes bun")
    assert "is, has, uses, does, prefers, related" in said


def test_the_vault_is_linked_and_keeps_what_is_not_ours(world, home):
    vault = home.path / "vault"
    world.write(world.errors, error())
    world.ok("apply")
    world.ok("add", stdin="FACT: storefront uses ../[[bun]]\nFACT: api uses redis")
    theirs = world.write(vault / "Names" / "redis.md", "Mine\n")
    assert world.json("export", vault)["left_alone"] == [str(theirs)]
    (lesson,) = (vault / "Lessons").iterdir()
    assert f"[[Lessons/{lesson.stem}]]" in world.read(vault / "Projects" / "my_app.v2.md")
    assert "[[Names/storefront]] uses [[Names/bun]]" in world.read(vault / "Names" / "bun.md")
    world.append(vault / "Names" / "api.md", "And mine\n")
    world.ok("retire", "ERR-20260301-001")
    world.ok("export", vault)
    assert (lesson.exists(), world.read(theirs)) == (False, "Mine\n")
    assert "And mine" in world.read(vault / "Names" / "api.md")
