"""Tool calls in the project /code/shop, which is on the branch main."""

import json
import os

from promoter.disk import is_inside
from promoter.hosts.claude_code.tool_calls import actions_of
from promoter.rules.guard_matching import MATCHED, Call, Check, trigger_words


def call_of(tool, given, root="/code/shop"):
    root = os.path.abspath(root)
    actions = actions_of(tool, given, root, True, home=os.path.abspath("/code"))
    return Call(tool, root, actions, lambda path: is_inside(path, root), lambda _: "main")


def fires(guard, tool, given, root="/code/shop", is_global=False, is_wide=True):
    meaning = Check(guard, is_global, is_wide).meaning_of(call_of(tool, given, root))
    fired = (meaning or [0])[0] == MATCHED
    event = json.dumps({"cwd": os.path.abspath(root), "tool_input": given})
    assert not fired or any(word in event for word in trigger_words(guard))
    return fired


def runs(guard, command, **more):
    return fires(guard, "Bash", {"command": command}, **more)
