import pytest

from tests.world import World


@pytest.mark.parametrize(("here", "there"), [("\r\n", "\n"), ("\n", "\r\n")])
def test_a_file_keeps_its_line_endings(world, here, there):
    earlier = World(world.home, "earlier")
    earlier.write(earlier.memory_md, f"# Shop{there}- old{there}")
    world.write(world.memory_md, f"# Shop{here}- new{here}")
    world.ok("relink", earlier.root)
    assert world.read(world.memory_md) == f"# Shop{here}- new{here}- old{here}"
    world.append(world.memory_md, f"- later{here}")
    world.ok("undo")
    assert world.read(world.memory_md) == f"# Shop{here}- new{here}- later{here}"
