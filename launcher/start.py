from __future__ import annotations

import os
import sys
import zlib

from promoter.cli import main
from promoter.hosts.process import this_process
from promoter.refusal import Refusal

REQUIREMENTS = os.path.join(os.path.dirname(__file__), "requirements.txt")
SERVER_REQUIREMENTS = os.path.join(os.path.dirname(__file__), "requirements-server.txt")


def start() -> None:
    arguments = sys.argv[1:]
    needs_none = arguments[:1] in ([], ["hook"], ["--version"]) or "--help" in arguments
    is_server = arguments[:1] in (["mcp"], ["serve"])
    for requirements in [REQUIREMENTS, SERVER_REQUIREMENTS] if is_server else [REQUIREMENTS]:
        packages = packages_dir(requirements)
        if not needs_none and not os.path.isdir(packages):
            from launcher.dependencies import check_server_can_run, install

            try:
                if is_server:
                    check_server_can_run()
                install(requirements, packages)
            except Refusal as refusal:
                sys.exit(_report(refusal, arguments))
        sys.path.append(packages)
    status = main(arguments)
    sys.stdout.flush()
    sys.stderr.flush()
    # Tearing the interpreter down would take a tenth of a run, and nothing is left to close.
    os._exit(status)


def packages_dir(requirements: str = REQUIREMENTS) -> str:
    with open(requirements, "rb") as file:
        pins = zlib.crc32(file.read())
    return os.path.join(
        this_process().cache_dir, f"packages-{sys.implementation.cache_tag}-{pins:08x}"
    )


def _report(refusal: Refusal, arguments: list[str]) -> int:
    if arguments[0] == "brief" or "--brief" in arguments:
        print(f"promote-memory: {refusal}")
        return 0
    if "--json" in arguments:
        import json

        print(json.dumps({"error": refusal.message, "hint": refusal.hint}))
    else:
        print(f"promote-memory: {refusal}", file=sys.stderr)
    return 1
