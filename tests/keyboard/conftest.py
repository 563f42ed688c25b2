import pytest

from tests.at_the_keyboard import Keyboard


@pytest.fixture
def keyboard(world):
    world.settings("notice: false")
    return Keyboard(world)
