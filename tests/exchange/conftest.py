import pytest

from tests.machines import Machines


@pytest.fixture
def machines(tmp_path, home):
    return Machines(tmp_path, home)


@pytest.fixture
def laptop(machines):
    return machines.new("laptop")


@pytest.fixture
def desktop(machines, laptop):
    return machines.new("desktop")
