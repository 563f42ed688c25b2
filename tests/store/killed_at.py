"""Runs the CLI in a process that dies by SIGKILL just before its Nth write step.

Each run is a fork of one process that has imported the verbs and done nothing else, since
importing takes longer than most runs do.
"""

import functools
import io
import json
import os
import signal
import subprocess
import sys

from evals.rig.home import REPOSITORY


def killed_at(world, step, command):
    """Whether the command had that many steps."""
    forker = _forker()
    request = [step, [str(word) for word in command], str(world.root), world.home.environment]
    print(json.dumps(request), file=forker.stdin, flush=True)
    status, said = json.loads(forker.stdout.readline())
    assert status in (0, -signal.SIGKILL), said
    return bool(status)


@functools.cache
def _forker():
    """It ends when this process closes its input."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-m", __name__], cwd=REPOSITORY, text=True, **pipes)


def _die_at(steps_left):
    def step():
        nonlocal steps_left
        steps_left -= 1
        if steps_left == 0:
            os.kill(os.getpid(), signal.SIGKILL)

    def watch(event, arguments):
        is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        is_step = is_write or event in ("os.rename", "os.remove", "os.rmdir")
        if is_step and str(arguments[0]).startswith(os.environ["HOME"]):
            step()

    def fsync(descriptor, real=os.fsync):
        step()
        real(descriptor)

    os.fsync = fsync
    sys.addaudithook(watch)


def _run(output, step, command, folder, environment):
    from promoter.cli import main

    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(output, 1)
    os.dup2(output, 2)
    sys.stdin, sys.stderr = io.TextIOWrapper(io.BytesIO()), sys.stdout
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    signal.alarm(300)
    _die_at(step)
    status = main(command)
    sys.stdout.flush()
    os._exit(status)


def _serve():
    import frontmatter  # noqa: F401
    import mistune  # noqa: F401

    import promoter.cli.dispatch  # noqa: F401
    from promoter.verbs.table import VERBS

    assert all(verb.module for verb in VERBS.values())
    for request in sys.stdin:
        reading, writing = os.pipe()
        if not (child := os.fork()):
            _run(writing, *json.loads(request))
        os.close(writing)
        with open(reading, errors="replace") as output:
            said = output.read()
        print(json.dumps([os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), said]), flush=True)


if __name__ == "__main__":
    _serve()
