import http.client
import json
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest

from evals.rig.home import REPOSITORY


class Server:
    def __init__(self, world, link):
        self.world, self.link, self.url = world, link, link.partition("/sign-in")[0]
        self.made = 0

    def token(self, scope, only=""):
        self.made += 1
        words = ("token", "add", f"t{self.made}", "--scope", scope, "--only", only)
        return json.loads(self.world.ok(*words, "--project", "", "--json"))["token"]

    def send(self, method, path, body=None, token="", **headers):
        """The response, with its `text`."""
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=60)
        headers.update({"Authorization": f"Bearer {token}"} if token else {})
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, data, headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response


@contextmanager
def serving(home, cwd, *options):
    """Gives the link that signs in."""
    process = subprocess.Popen(
        [sys.executable, "-m", "promoter", "serve", "--port", "0", *options],
        cwd=cwd,
        env={**home.environment, "PYTHONPATH": str(REPOSITORY)},
        stdout=subprocess.PIPE,
        text=True,
    )
    try:
        yield next(line for line in process.stdout if "/sign-in" in line).strip()
    finally:
        process.terminate()
        process.communicate()


@pytest.fixture
def start_server():
    with ExitStack() as running:

        def start(world, *options):
            return Server(world, running.enter_context(serving(world.home, world.root, *options)))

        yield start


@pytest.fixture
def server(start_server, world):
    return start_server(world)
