import pytest

from promoter.hooks import guard_history
from tests.hooks.conversation import Conversation


class Time:
    """It passes only in a sleep, and `meanwhile` is what the host does then."""

    def __init__(self):
        self.now, self.meanwhile = 0, lambda: None

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        self.meanwhile()


@pytest.fixture
def hooks_time(monkeypatch):
    monkeypatch.setattr(guard_history, "time", time := Time())
    return time


@pytest.fixture
def claude(world, hooks_time):
    return Conversation(world)
