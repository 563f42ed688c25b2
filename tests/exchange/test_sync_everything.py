"""A server has the projects that are not checked out on it."""

from tests.world import World


def test_a_project_that_is_not_checked_out_gets_a_stand_in(machines):
    laptop, server = machines.new("laptop"), machines.new("server")
    only_here = World(laptop.home, "only-on-the-laptop").root
    laptop.ok("add", "rule", "Use pnpm, not npm", "--promote", "--project", only_here)
    laptop.sync()
    server.sync("--everything")
    rows = server.json("status", "--all")["projects"]
    assert [row["lessons"] for row in rows if row["project"].endswith(only_here.name)] == [1]
