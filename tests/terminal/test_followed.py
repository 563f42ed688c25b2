"""A rule that is often broken, on a screen of 80 by 24."""

from evals.rig.terminal import terminal
from tests.working import COMMIT, TESTED, watched, work


def test_one_key_starts_the_guard_one_drops_it_and_one_takes_that_back(home, plugin, world):
    home.install_by_script(plugin)
    long = "git commit -m 'Move the nightly export to the job queue, and retry it when it fails'"
    work(world, "a", "03-02", COMMIT * 4)
    work(world, "b", "03-12", [*TESTED * 2, *[long] * 4, *["git push"] * 5])
    watched(world)
    for name in ("force", "tags", "mirror", "prune"):
        watched(world, f"Never push with --{name}", ("--command", "git push", f"--with=--{name}"))

    with terminal(home, world.root, script=lambda request: "hello") as ui:
        ui.submit("/promote-memory inbox")
        ui.wait(r"(?s)Often broken.*Followed 2 of 6 times; 0 of 4 before.*Claude 4 times")
        ui.press("k")
        ui.wait("Nothing waits")
        ui.press("w")
        ui.wait(r"(?s)drop its guard.*> Run pytest.*Guard: `pytest` before.*Broken 2026-03-12")
        ui.press("x")
        ui.wait(r"(?s)stop counting.*Watch: `pytest` before")
        assert not world.json("status")["followed"][0]["is_guarded"]
        ui.press("u")
        ui.wait(r"(?s)Took that back.*Guard: `pytest` before")
        assert world.json("status")["followed"][0]["is_guarded"]
        assert ui.requests == []
