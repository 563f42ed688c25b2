"""The real terminal UI of Claude Code, under a tmux server of its own."""

from __future__ import annotations

import json
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evals.rig.api import Request, Script, Turn, serving, text_in, turns
from evals.rig.home import CLAUDE, TOOLS, Home

TMUX = shutil.which("tmux") or shutil.which("tmux", path=TOOLS / "tmux" / "bin")
_PATIENCE = 60.0
_BETWEEN_LOOKS = 0.05


class Terminal:
    def __init__(self, home: Home, socket: Path, all_requests: list[Request]) -> None:
        self._home = home
        self._socket = socket
        self._all_requests = all_requests

    @property
    def requests(self) -> list[Request]:
        """What reached the API, apart from the host's requests for a conversation's title."""
        return [request for request in self._all_requests if not _asks_for_title(request)]

    def screen(self) -> str:
        return self._tmux("capture-pane", "-p")

    def has_ended(self) -> bool:
        return self._tmux("display-message", "-p", "#{pane_dead}").strip() == "1"

    def wait(self, pattern: str, seconds: float = _PATIENCE) -> str:
        """Gives the first screen that shows the pattern."""
        return self._until(lambda s: re.search(pattern, s), f"showed {pattern!r}", seconds)

    def wait_gone(self, pattern: str, seconds: float = _PATIENCE) -> str:
        return self._until(lambda s: not re.search(pattern, s), f"lost {pattern!r}", seconds)

    def wait_for(self, condition: Callable[[], object]) -> None:
        """For what happens off the screen."""
        self._until(lambda screen: condition(), "saw that happen")

    def press(self, *keys: str) -> None:
        """Keys have tmux's names, such as `k`, `Enter`, `Escape` and `C-u`.

        Keys that arrive together are read as a paste, so each waits for the screen to answer.
        A key may rightly change nothing, so `wait` for what a key should do before the next.
        """
        for key in keys:
            before = self.screen()
            self._tmux("send-keys", key)
            with suppress(TimeoutError):
                self._until(before.__ne__, "changed", seconds=2)

    def write(self, text: str) -> None:
        """Types into the field that has the focus, and waits until the text's end shows."""
        end = letters(text)[-12:]
        before = self.screen()
        # To tmux, an argument's last semicolon ends the command.
        self._tmux("send-keys", "-l", "--", re.sub(r";$", r"\\;", text))
        self._until(lambda s: s != before and end in letters(s), f"showed {text!r}")

    def submit(self, text: str) -> None:
        self.write(text)
        self.settle()
        self.press("Enter")

    def settle(self, still_for: float = 0.2) -> str:
        """Gives the screen once it stands still, or as it is if a spinner keeps it moving."""
        with suppress(TimeoutError):
            for _ in range(10):
                self._until(self.screen().__ne__, "changed", still_for)
        return self.screen()

    def _until(self, holds: Callable[[str], object], what: str, seconds: float = _PATIENCE) -> str:
        end = time.monotonic() + seconds
        while not holds(screen := self.screen()):
            if time.monotonic() > end:
                raise TimeoutError(f"The screen never {what}:\n{screen}")
            time.sleep(_BETWEEN_LOOKS)
        return screen

    def _tmux(self, *words: object) -> str:
        return self._home.must(TMUX, "-u", "-S", self._socket, "-f", "/dev/null", *words)


@contextmanager
def terminal(
    home: Home,
    cwd: Path,
    *options: object,
    script: Script | None = None,
    size: tuple[int, int] = (80, 24),
    claude: Path = CLAUDE,
    **variables: str,
) -> Iterator[Terminal]:
    """Starts at an empty prompt. `options` go to the CLI, such as `--plugin-dir DIR`."""
    if not TMUX or not claude.exists():
        raise RuntimeError("tmux or the Claude Code CLI is not installed; run scripts/setup")
    _pass_onboarding(home, cwd)
    # A socket's path holds about 100 bytes, which a scratch home's may exceed.
    short_folder = tempfile.TemporaryDirectory(dir="/tmp")
    with short_folder as folder, serving(_with_titles(script or turns())) as (url, requests):
        key = {"ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_BASE_URL": url}
        environment = {**home.environment, "TERM": "xterm-256color", **key, **variables}
        clean = ("env", "-i", *(f"{name}={value}" for name, value in environment.items()))
        window = ("new-session", "-d", "-x", size[0], "-y", size[1], "-c", cwd)
        ui = Terminal(home, Path(folder) / "tmux", requests)
        # The window outlives a CLI that fails, so that its last words can be read.
        ui._tmux(
            *("set-option", "-g", "remain-on-exit", "on", ";"),
            *(*window, *clean, claude, "--permission-mode", "default", *options),
        )
        try:
            _wait_for_prompt(ui)
            yield ui
        finally:
            ui._tmux("kill-server")


def _wait_for_prompt(ui: Terminal) -> None:
    """The prompt is drawn before the commands are loaded, and a list of them shows both done."""
    ui.wait("❯")
    ui.write("/")
    ui.wait(r"(?m)^\W*/[a-z][\w:-]+ ")
    ui.press("BSpace")
    ui.wait_gone(r"❯\s/")


def _pass_onboarding(home: Home, cwd: Path) -> None:
    file = home.path / ".claude.json"
    state = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
    state.update(
        hasCompletedOnboarding=True,
        theme="dark",
        customApiKeyResponses={"approved": ["dummy"], "rejected": []},
    )
    project = state.setdefault("projects", {}).setdefault(str(cwd.resolve()), {})
    project["hasTrustDialogAccepted"] = True
    file.write_text(json.dumps(state), encoding="utf-8")


def _with_titles(script: Script) -> Script:
    def answer(request: Request) -> Turn:
        return '{"title": "Work"}' if _asks_for_title(request) else script(request)

    return answer


def _asks_for_title(request: Request) -> bool:
    return not request.get("tools") and "<session>" in text_in(request["messages"])


def letters(text: str) -> str:
    """Without the spaces and borders that wrapping puts into a text."""
    return re.sub(r"[\s│]", "", text)
