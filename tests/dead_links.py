"""A line that is not ours, and whose repair therefore needs the user's yes."""

KEPT = "# Memory\n\n- Deploys go out on Tuesdays\n"
DEAD = "- [Old queue](old_queue.md) — the queue's `$HOME` setting\n"


def plant(world, line=DEAD):
    """Gives the id of the repair."""
    world.write(world.memory_md, KEPT + line)
    listed = world.json("repair")["messages"]
    return next(row.split()[0] for row in listed if "dead_link" in row)
