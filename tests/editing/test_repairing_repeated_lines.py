def test_a_dead_link_under_two_headings_goes_from_both(world):
    text = "## EU\n- [Old](gone.md)\n- drain\n\n## US\n- [Old](gone.md)\n- page Ops\n"
    world.write(world.memory_md, text)
    world.ok("repair", "--all")
    assert world.read(world.memory_md) == "## EU\n- drain\n\n## US\n- page Ops\n"
    world.ok("undo")
    assert world.read(world.memory_md) == text
