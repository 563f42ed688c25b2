"""A token for one project reaches no other, whichever front end carries it."""

import pytest

from promoter.hosts.process import this_process
from promoter.refusal import Refusal
from promoter.store import identity, token_scope, tokens
from promoter.verbs import door
from promoter.verbs.table import VERBS
from tests.world import World


@pytest.fixture
def client(world):
    world.commit()
    context = this_process()
    context.token = tokens.found(
        context, world.json("token", "add", "ci", "--scope=write")["token"]
    )
    context.caller, context.origin = "client", "token ci"
    return context


@pytest.mark.parametrize("name", ["elsewhere", "my_app.v2"])
def test_a_repository_with_another_first_commit_and_no_remote_is_refused(client, world, name):
    clone = {"remote": "", "root_commit": "f" * 40, "name": name}
    with pytest.raises(Refusal, match="PROMOTER_PROJECT"):
        token_scope.folder_for(client, "", clone, "")
    named = identity.id_of(client, str(world.root))
    assert token_scope.folder_for(client, named, clone, "") == str(world.root)


def test_a_copy_that_lost_its_remote_is_known_by_its_first_commit(client, world):
    clone = {"root_commit": world.git("rev-parse", "HEAD").strip(), "name": "copy"}
    assert token_scope.folder_for(client, "", clone, "") == str(world.root)


def test_the_door_refuses_another_folder(client, home):
    other = World(home, "other")
    with pytest.raises(Refusal, match="for another project"):
        door.call(client, VERBS["add"], {"text": "TASK: Tidy up"}, str(other.root))
