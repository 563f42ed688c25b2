"""One server for many tests, on a home that each test gets back as it was."""

import os
import re
import shutil
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from html import unescape
from unittest import mock
from urllib.parse import urlencode

from evals.rig.home import Home
from tests.machines import Machine
from tests.web.conftest import Server, serving

_DECISIONS = ("tokens.json", "settings.yaml", "muted*", "*guards*")


class Site(Server):
    def __init__(self, world, link, folder):
        super().__init__(world, link)
        self.folder = folder
        self.here = f"/p/{world.json('status')['project_id']}"
        signed_in = self.send("GET", link.removeprefix(self.url))
        self.cookie = signed_in.getheader("Set-Cookie").partition(";")[0]
        self.csrf = re.search(r'name="csrf" value="(.*?)"', self.get("/tokens").text)[1]
        self.save("empty")

    def save(self, name):
        shutil.rmtree(self.folder / name, ignore_errors=True)
        shutil.copytree(self.world.home.path, self.folder / name, symlinks=True)

    def load(self, name):
        for child in self.world.home.path.iterdir():
            shutil.rmtree(child) if child.is_dir() else child.unlink()
        shutil.copytree(self.folder / name, self.world.home.path, symlinks=True, dirs_exist_ok=True)

    def runs(self):
        if not (path := self.world.state / "history.db").exists():
            return 0
        with closing(sqlite3.connect(path)) as history:
            return history.execute("SELECT count(*) FROM runs").fetchone()[0]

    def state(self):
        files = (path for name in _DECISIONS for path in self.world.state.glob(name))
        return self.runs(), self.world.snapshot(), {p: p.read_bytes() for p in files if p.is_file()}

    def get(self, path):
        return self.send("GET", path, Cookie=self.cookie)

    def post(self, path, fields=(), **headers):
        """Gives the address that it leads to."""
        body = urlencode({**dict(fields), "csrf": self.csrf})
        said = self.send("POST", path, body, Cookie=self.cookie, **headers)
        assert said.status == 303, (path, said.status)
        return said.getheader("Location")

    def press(self, action, **fields):
        if action in ("add", "revoke"):
            return self.post("/tokens", {**fields, "action": action})
        return self.post(f"{self.here}/do/{action}", fields)

    def read(self, path):
        """A page's words."""
        main = self.get(path).text.partition("<main")[2].partition(">")[2]
        return " ".join(unescape(re.sub("<.*?>", "", main)).split())


@contextmanager
def running_site(folder, cache):
    home = Home(folder / "my home", cache)
    home.environment["PROMOTER_TODAY"] = "2026-03-20"
    with ExitStack() as running:
        with mock.patch.dict(os.environ, home.environment, clear=True):
            world = Machine(home, "shop")
            world.commit()
            link = running.enter_context(serving(home, home.path, "--project", str(world.root)))
            site = Site(world, link, folder)
        yield site
