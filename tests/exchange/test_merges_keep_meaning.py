"""After a sync or a relink, each block stands whole under its own heading."""

import pytest

from tests.machines import settle

DRAIN = "- Drain the node first\n\n```sh\nmake backup\n```\n"


@pytest.mark.parametrize("name", ["MEMORY.md", "deploy.md", "tasks.md", "rules.md"])
def test_equal_words_under_two_new_headings_both_stay(laptop, desktop, name):
    laptop.write(laptop.memory / name, "# Shop\n")
    settle(laptop, desktop)
    laptop.append(laptop.memory / name, f"\n## EU\n{DRAIN}")
    desktop.append(desktop.memory / name, f"\n## US\n{DRAIN}")
    settle(laptop, desktop)
    assert laptop.files() == desktop.files() == {name: f"# Shop\n\n## EU\n{DRAIN}\n## US\n{DRAIN}"}


def test_a_first_sync_keeps_a_rule_under_its_heading(machines):
    first, second = (machines.new(name, connect=False) for name in ("laptop", "desktop"))
    first.write(first.memory_md, "## Live\n## Test\n")
    second.write(second.memory_md, "## Live\n- never reseed\n")
    for machine in (first, second):
        machine.sync("--remote", machines.remote)
    assert second.files() == {"MEMORY.md": "## Live\n- never reseed\n## Test\n"}


@pytest.mark.parametrize("name", ["MEMORY.md", "tasks.md"])
@pytest.mark.parametrize("order", [1, -1])
def test_saving_with_crlf_is_no_change(laptop, desktop, name, order):
    laptop.write(laptop.memory / name, "# Shop\n- [ ] one\n- [ ] two\n")
    settle(laptop, desktop)
    desktop.replace(desktop.memory / name, "\n", "\r\n")
    laptop.write(laptop.memory / name, "# Shop\n- [ ] two\n- [ ] three\n")
    settle(*(laptop, desktop)[::order])
    assert laptop.files() == desktop.files()
    assert list(laptop.files()) == [name]
    assert laptop.files()[name].splitlines() == ["# Shop", "- [ ] two", "- [ ] three"]


def test_tasks_added_above_a_heading_stay_above_it(laptop, desktop):
    laptop.write(laptop.memory / "tasks.md", "## Shop\n- [ ] one\n\n## Blog\n- [ ] two\n")
    settle(laptop, desktop)
    for machine, task in ((laptop, "three"), (desktop, "four")):
        machine.replace(machine.memory / "tasks.md", "one\n", f"one\n- [ ] {task}\n")
    settle(laptop, desktop)
    assert laptop.files() == {
        "tasks.md": "## Shop\n- [ ] one\n- [ ] three\n- [ ] four\n\n## Blog\n- [ ] two\n"
    }


def test_a_child_of_our_line_outlives_a_retirement_elsewhere(laptop, desktop):
    laptop.write(laptop.memory_md, "- Deploys go out on Tuesdays\n")
    lesson = laptop.learn("Never push to main")
    settle(laptop, desktop)
    desktop.append(desktop.memory_md, "  - except for docs\n")
    before = desktop.read(desktop.memory_md)
    laptop.ok("retire", lesson)
    settle(laptop, desktop)
    assert laptop.read(laptop.memory_md) == before
