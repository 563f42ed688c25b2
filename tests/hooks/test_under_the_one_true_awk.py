"""The tests that reach the launcher's awk script, again under the awk that macOS has."""

# ruff: noqa: F401
import os

import pytest

from evals.rig.home import TOOLS
from tests.hooks.test_codex_hooks import (
    test_a_guard_denies_even_if_it_would_ask,
    test_each_file_of_a_patch_is_checked_by_itself,
)
from tests.hooks.test_guard_hook import (
    decision,
    event,
    launched,
    lesson,
    test_a_guard_without_a_plain_word_still_fires,
    test_a_warm_denial_imports_nothing_slow,
    test_five_megabytes_are_checked_to_the_end,
    test_no_python_starts_for_a_word_in_the_events_own_paths_and_keys,
)
from tests.hooks.test_guards_in_other_agents import test_pis_powershell_is_checked
from tests.hooks.test_which_calls_start_python import (
    test_a_watch_starts_no_python,
    test_python_starts_only_for_a_call_that_bears_on_a_guard,
)

FOLDER = TOOLS / "awk" / "bin"
# Read on import, since a test has none of the caller's environment.
SKIP_NOTHING = os.environ.get("PROMOTER_SKIP_NOTHING")


@pytest.fixture(autouse=True)
def one_true_awk(home):
    if not (FOLDER / "awk").exists() and not SKIP_NOTHING:
        pytest.skip("the one true awk is not installed; scripts/setup-awk does that")
    home.environment["PATH"] = f"{FOLDER}{os.pathsep}{home.environment['PATH']}"
    assert home.must("awk", "--version").startswith("awk version ")


@pytest.mark.usefixtures("lesson")
def test_a_long_call_in_any_language_is_sifted_by_awk_itself(world):
    """Were awk to fail, Python would start and give the same answers."""
    text = "echo 'café 上传 %s \\n' " * 50_000
    assert launched(world, event(world, {"command": text})) == ({}, [])
    answer, _ = launched(world, event(world, {"command": "echo 'café 上传 %s'; npm install"}))
    assert decision(answer) == "deny"
