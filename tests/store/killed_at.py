"""python killed_at.py N VERB…: runs the CLI, and dies by SIGKILL just before its Nth write step."""

import os
import signal
import sys

from promoter.cli import main

steps_left = int(sys.argv[1])


def step():
    global steps_left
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
sys.exit(main(sys.argv[2:]))
