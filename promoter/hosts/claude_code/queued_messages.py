"""Text typed while Claude works, which the host may record up to three times."""

from __future__ import annotations

from promoter.hosts.conversation import Message

MAX_QUEUED = 50


class Queue:
    """Holds a message until it is clear that no ordinary prompt will repeat it."""

    def __init__(self) -> None:
        self.held: list[Message] = []
        self._given_early: list[str] = []
        self._delivered: list[str] = []

    def add(self, message: Message) -> list[Message]:
        if any(one.text == message.text for one in self.held):
            return []
        self.held.append(message)
        return self.deliver(self.held[0].text) if len(self.held) > MAX_QUEUED else []

    def deliver(self, text: str | None) -> list[Message]:
        """It reached Claude in mid-turn. Older hosts do not say which text did."""
        given = [one for one in self.held if text in (None, one.text)]
        self.held = [one for one in self.held if one not in given]
        early = [one for one in self._given_early if text in (None, one)]
        self._given_early = [one for one in self._given_early if one not in early]
        self._delivered = [*self._delivered, *early, *(one.text for one in given)][-MAX_QUEUED:]
        return given

    def attach(self, message: Message) -> list[Message]:
        given = self.deliver(message.text)
        if message.text not in self._delivered:
            return [message]
        self._delivered.remove(message.text)
        return given

    def is_new_prompt(self, text: str) -> bool:
        """A prompt takes the place of the queued texts that it is made of."""
        self.held = [one for one in self.held if f"\n{one.text}\n" not in f"\n{text}\n"]
        if text in self._given_early:
            self._given_early.remove(text)
            return False
        return True

    def abandon(self, keeps_last: bool) -> list[Message]:
        """The run that queued these has ended. The last one may be the next run's prompt."""
        cut = len(self.held) - keeps_last
        given, self.held = self.held[:cut], self.held[cut:]
        return given

    def release_held(self) -> list[Message]:
        """The file ends here, and may never go on."""
        given, self.held = self.held, []
        self._given_early += [one.text for one in given]
        return given
