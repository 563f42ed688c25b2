"""Marks the tests that the quick run takes, and those that Python 3.9 takes.

Each pattern is the start of a test's id, after `tests/`.
"""

from hypothesis import is_hypothesis_test

# They start an agent, a browser, an installer or git many times, or repeat a run at each step.
SLOW = (
    "editing/test_random_histories.py",
    "exchange/",
    "hooks/test_under_the_one_true_awk.py",
    "hooks/test_which_calls_start_python.py",
    "hosts/",
    "mcp/",
    "store/test_every_writer.py",
    "store/test_faults.py",
    "store/test_format_2_full.py::test_each_token",
    "terminal/",
    "test_first_run.py",
    "test_install.py",
    "test_repository_rules.py",
    "web/",
)
# Python 3.9 has pins of its own, and must also sync and read transcripts.
SLOW_BUT_ON_THE_OLDEST = (
    "exchange/test_sync_everything.py",
    "exchange/test_sync_merges.py",
    "hosts/claude_code/test_transcripts.py",
    "test_install.py::test_a_built_wheel",
    "test_install.py::test_the_launcher_installs_once",
)
QUICK = ("cli/", "editing/", "journal/", "promotion/", "rules/", "text/", "verbs/", "workspace/")


def mark(items):
    """A fault of one Python shows in any case of a test, so the oldest takes only the first."""
    seen = set()
    for item in items:
        name = item.nodeid.removeprefix("tests/").partition("[")[0]
        is_slow = name.startswith(SLOW) or is_hypothesis_test(item.obj)
        if name.startswith(QUICK) and not is_slow:
            item.add_marker("quick")
        if name not in seen and (not is_slow or name.startswith(SLOW_BUT_ON_THE_OLDEST)):
            item.add_marker("oldest")
        seen.add(name)
