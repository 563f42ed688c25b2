"""On the real CLI, a renamed project loads its memory again after `relink`."""

from tests.world import World


def test_a_lesson_and_claudes_own_line_load_after_a_rename(home, world):
    world.commit()
    world.write(world.memory_md, "- Deploys go out on Tuesdays\n")
    world.ok("add", "rule", "Never push to main", "--promote")
    world.root.rename(world.root.parent / "shop")
    shop = World(home, "shop")
    assert "Never push to main" not in home.converse("hello", shop.root).seen()

    shop.ok("relink", world.root)

    seen = home.converse("hello", shop.root).seen()
    assert "Never push to main" in seen
    assert "Deploys go out on Tuesdays" in seen
