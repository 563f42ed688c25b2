from tests.machines import Machines


def test_a_synced_lesson_loads_on_a_second_machine_at_another_path(tmp_path, home):
    machines = Machines(tmp_path, home)
    laptop, desktop = machines.new("laptop"), machines.new("desktop")
    laptop.learn("Never push to main")
    laptop.learn("Store dates in UTC", "--global")
    laptop.sync()

    desktop.sync()
    seen = desktop.home.converse("Hello", desktop.root).seen()
    assert "Never push to main" in seen and "Store dates in UTC" not in seen

    desktop.sync("--accept")
    assert "Store dates in UTC" in desktop.home.converse("Hello", desktop.root).seen()
