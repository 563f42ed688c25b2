"""The reader on what the real CLI records."""

from evals.rig.api import tool, turns
from promoter.hosts.claude_code.project import Project
from promoter.hosts.claude_code.transcripts import Reader, find_transcripts
from promoter.hosts.process import this_process
from tests.conversations.test_who_said_it import messages


def test_a_persons_prompt_is_found_and_a_scripts_is_not(home, world):
    home.converse("a nightly job", world.root)
    editor = {"CLAUDE_CODE_ENTRYPOINT": "claude-vscode", "ANTHROPIC_AUTH_TOKEN": "dummy"}
    home.converse("a job from the editor's shell", world.root, **editor)
    script = turns(tool("Bash", command="echo hello"))
    home.converse_as_person("use pnpm here", world.root, script=script)

    readers = [Reader(one) for one in find_transcripts(Project(this_process(), str(world.root)))]
    (message, call), *scripted = map(list, readers)

    assert (message.text, message.kind) == ("use pnpm here", "typed")
    assert (call.input["command"], call.output) == ("echo hello", "hello")
    assert scripted == [[], []]
    assert [reader.skipped for reader in readers] == [0, 0, 0]


def test_a_worktrees_conversation_is_found_after_its_removal(home, world):
    world.commit()
    tree = world.root.with_name(f"{world.root.name}-side")
    home.must("git", "worktree", "add", tree, cwd=world.root)
    home.converse_as_person("use pnpm here", tree)
    home.must("git", "worktree", "remove", "--force", tree, cwd=world.root)

    assert [message.text for message in messages(world)] == ["use pnpm here"]
