"""fixtures/format-2 was written by version 0.2.0, through its CLI. Never regenerate it."""

import shutil
import sqlite3
from contextlib import closing

from tests.relocation import Relocation
from tests.world import FIXTURES, World


def test_a_state_directory_of_format_2_opens_whole(home):
    shop = World(home, "shop")
    shutil.copytree(FIXTURES / "format-2" / "config", home.config)
    shutil.copytree(FIXTURES / "format-2" / "memory", shop.memory)
    memory = "/tmp/format-2/.claude/projects/-tmp-format-2-code-shop/memory"
    moved = Relocation({memory: shop.memory, "/tmp/format-2": home.path})
    moved.files(home.config)
    with closing(sqlite3.connect(shop.state / "history.db")) as database, database:
        database.create_function("moved", 1, moved.text)
        database.execute("UPDATE events SET event = moved(event)")
        columns = (f"{name} = moved({name})" for name in ("root", "memory_dir", "edits"))
        database.execute(f"UPDATE runs SET {', '.join(columns)}")

    status = shop.json("status")
    lessons = [(one["target"], one["loaded"]) for one in status["lessons"]]
    assert (lessons, status["findings"]) == ([("project", True), ("global", True)], [])
    assert [guard["running"] for guard in status["guards"]] == [True]
    assert "storefront uses bun" in shop.ok("prime")
    shop.ok("undo")
    assert "Keep prices in cents" in shop.lines()[-1]
