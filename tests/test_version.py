import json

import pytest

from evals.rig.home import REPOSITORY
from promoter import __version__


@pytest.mark.parametrize("folder", [".claude-plugin", ".codex-plugin"])
def test_each_manifest_has_the_librarys_version(folder):
    assert json.loads((REPOSITORY / folder / "plugin.json").read_bytes())["version"] == __version__


def test_the_readme_and_the_changelog_name_this_version():
    assert f"promote_memory-{__version__}-" in (REPOSITORY / "README.md").read_text("utf-8")
    assert f"\n## {__version__}\n" in (REPOSITORY / "CHANGELOG.md").read_text("utf-8")
