"""Starts a sync that the conversation does not wait for. `status` shows how it went."""

from __future__ import annotations

import os
import subprocess
import sys

from promoter.hosts.claude_code.project import Project

_MAIN = (
    f"import sys; sys.path[:] = sys.argv.pop(1).split({os.pathsep!r}); "
    "from promoter.cli import main; sys.exit(main(sys.argv[1:]))"
)


def start_sync(project: Project) -> None:
    arguments = ("sync", "--background", "--project", project.directory)
    subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _MAIN, os.pathsep.join(sys.path), *arguments],
        env=project.context.variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
