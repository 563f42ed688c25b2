"""The reader on what the real terminal UI records for a rewind, an answer and a fork."""

from evals.rig.api import text_in, tool
from evals.rig.terminal import terminal
from tests.conversations.test_who_said_it import messages

OPTIONS = [{"label": name, "description": name} for name in ("npm", "yarn")]
ASKED = {"question": "Which installer?", "header": "Tool", "multiSelect": False, "options": OPTIONS}


def script(request):
    seen = text_in(request["messages"])
    if "ask me" in seen and "Which installer?" not in seen:
        return tool("AskUserQuestion", questions=[ASKED])
    return "Heard " + next(
        one for one in ("sideways", "pnpm", "mistaken", "kickoff") if one in seen
    )


def test_each_standing_message_is_read_once_under_its_own_conversation(home, world):
    with terminal(home, world.root, script=script, size=(100, 50)) as ui:
        for word in ("kickoff", "mistaken"):
            ui.submit(word)
            ui.wait(f"Heard {word}")
        ui.submit("/rewind")
        ui.wait("Restore the code")
        ui.press("Up", "Enter")
        ui.wait("Restore conversation")
        ui.press("Enter")
        ui.wait_gone("Heard mistaken")
        ui.press("C-u")
        ui.submit("ask me")
        ui.wait("Which installer")
        ui.settle()
        ui.press("3")
        ui.submit("we use pnpm")
        ui.wait("Heard pnpm")
        ui.submit("/branch")
        ui.wait("Branched")
        ui.submit("sideways")
        ui.wait("Heard sideways")
        ui.submit("/exit")
        ui.wait("Resume this session")

    found = messages(world)
    assert [(one.text, one.before, one.conversation == found[0].conversation) for one in found] == [
        ("kickoff", "", True),
        ("ask me", "Heard kickoff", True),
        ("we use pnpm", "Which installer?", True),
        ("sideways", "Heard pnpm", False),
    ]
