"""Two spellings of one name lose no file, also where the disk takes them for one."""

import os

import pytest

from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.refusal import Refusal
from promoter.store.edit import REWRITTEN, edit_between
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.text.document import Document
from tests.case_blind_disk import ignore_case_under
from tests.machines import Machine, settle

PLAN, CLASH = "Ship on Tuesday\n", "differ only by case or Unicode form"
SPELLINGS = [("plan.md", "Plan.md"), ("caf\u00e9.md", "cafe\u0301.md"), ("ios/a.md", "iOS/a.md")]


@pytest.fixture
def mac(machines, desktop, monkeypatch):
    ignore_case_under(desktop.home.config / "projects", monkeypatch)
    # As `git init` does on such a disk.
    machines.git("config", "core.ignorecase", "true", cwd=desktop.state / "sync" / "mirror.git")
    return desktop


def rename(machine, old, new):
    os.rename(machine.memory / old.split("/")[0], machine.memory / new.split("/")[0])


def test_the_simulated_disk_takes_two_spellings_for_one_file(mac):
    mac.write(mac.memory / "plan.md", PLAN)
    with open(mac.memory / "PLAN.md") as file:
        assert file.read() == PLAN
    os.unlink(mac.memory / "Plan.md")
    assert mac.files() == {}


@pytest.mark.parametrize("on_the_mac", [True, False])
@pytest.mark.parametrize(("old", "new"), SPELLINGS)
def test_a_new_spelling_is_withheld_and_deletes_nothing(laptop, mac, old, new, on_the_mac):
    here, there = (mac, laptop) if on_the_mac else (laptop, mac)
    laptop.write(laptop.memory / old, PLAN)
    settle(laptop, mac)
    rename(here, old, new)
    assert CLASH in here.ok("sync")
    settle(there, here)
    assert (here.files(), there.files()) == ({new: PLAN}, {old: PLAN})
    os.rename(here.memory / new, here.memory / "other.md")
    assert here.sync()["withheld"] == []
    there.sync()
    assert there.files() == {"other.md": PLAN}


def test_a_second_spelling_in_the_repository_overwrites_nothing(machines, laptop, mac):
    laptop.write(laptop.memory / "plan.md", PLAN)
    settle(laptop, mac)
    machines.plant(f"{machines.memory_path()}/Plan.md", "Another plan\n")
    assert CLASH in mac.ok("sync")
    mac.append(mac.memory / "plan.md", "Not on Friday\n")
    settle(mac, laptop)
    assert mac.files() == laptop.files() == {"plan.md": f"{PLAN}Not on Friday\n"}
    assert machines.git("show", f"memory:{machines.memory_path()}/Plan.md") == "Another plan\n"


def test_two_machines_that_each_made_one_spelling_keep_their_own(laptop, mac):
    laptop.write(laptop.memory / "plan.md", PLAN)
    mac.write(mac.memory / "Plan.md", "Another plan\n")
    settle(laptop, mac)
    assert CLASH in mac.ok("sync")
    assert (laptop.files(), mac.files()) == ({"plan.md": PLAN}, {"Plan.md": "Another plan\n"})


def test_relink_names_the_spelling_that_it_leaves_behind(mac):
    new = Machine(mac.home, "store")
    mac.write(mac.memory / "Plan.md", "Another plan\n")
    new.write(new.memory / "plan.md", PLAN)
    assert CLASH in new.ok("relink", mac.root)
    assert new.files() == {"plan.md": PLAN}


def test_the_writer_never_deletes_the_file_that_it_writes(world, monkeypatch):
    ignore_case_under(world.memory, monkeypatch)
    old, new = world.write(world.memory / "plan.md", PLAN), world.memory / "Plan.md"
    edits = (
        edit_between(str(new), REWRITTEN, Document(PLAN), "Ship on Monday\n"),
        edit_between(str(old), REWRITTEN, Document("Ship on Monday\n"), None),
    )
    with pytest.raises(Refusal, match="are one file"):
        carry_out(Project(this_process(), str(world.root)), lambda: Plan("sync", edits=edits))
    assert world.read(old) == PLAN
