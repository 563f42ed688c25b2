"""Several scratch homes, each with its own clone of a project, and one bare repository."""

import os
import shutil
from unittest import mock

from evals.rig.home import Home
from tests.world import COMMITTER, World

BRANCH = "memory"


class Machine(World):
    """A world whose verbs run in its own home."""

    def __init__(self, home, name):
        with mock.patch.dict(os.environ, home.environment):
            super().__init__(home, name)

    def run(self, *arguments, stdin=""):
        with mock.patch.dict(os.environ, self.home.environment):
            return super().run(*arguments, stdin=stdin)

    def sync(self, *arguments):
        return self.json("sync", *arguments)

    def sync_and_accept(self):
        if self.sync()["waiting"]:
            self.sync("--accept")

    def learn(self, rule, *where):
        """Files and promotes a rule. Returns the lesson's id."""
        self.ok("add", "rule", rule)
        handle = self.entries()[-1]["handle"]
        self.ok("apply", *where, handle)
        return self.lesson(rule)

    def lessons(self):
        return {lesson["id"]: lesson["text"] for lesson in self.json("status")["lessons"]}

    def lesson(self, words):
        (found,) = (name for name, text in self.lessons().items() if words in text)
        return found

    def files(self):
        return texts_in(self.memory)

    def all_text(self):
        notes = texts_in(self.state / "notes")
        return "\n".join([*self.files().values(), *notes.values(), self.read(self.claude_md)])


class Machines:
    def __init__(self, folder, home):
        self.folder, self.home = folder, home
        self.remote = folder / "my memory.git"
        home.must("git", "init", "-q", "--bare", self.remote)

    def new(self, name, project="shop", connect=True):
        home = Home(self.folder / name, self.home.environment["XDG_CACHE_HOME"])
        home.environment["PROMOTER_TODAY"] = self.home.environment["PROMOTER_TODAY"]
        machine = self.clone(home, project, f"{project} on {name}")
        if connect:
            machine.sync("--remote", self.remote)
        return machine

    def clone(self, home, project, folder):
        """Clones share a root commit and the name of a remote, which nothing may contact."""
        source = self.folder / "projects" / project
        if not source.exists():
            self.home.must("git", "init", "-q", "--template=", source)
            url = f"https://example.invalid/team/{project}.git"
            self.git("commit", "-q", "--allow-empty", "-m", project, cwd=source)
            self.git("remote", "add", "origin", url, cwd=source)
        shutil.copytree(source, home.path / "code" / folder)
        return Machine(home, folder)

    def git(self, *arguments, cwd=None, stdin=""):
        return self.home.must("git", *COMMITTER, *arguments, cwd=cwd or self.remote, stdin=stdin)

    def tip(self):
        return self.git("rev-parse", BRANCH).strip()

    def everything_ever_pushed(self):
        return self.git("log", "--all", "--patch", "--text", "-m")

    def memory_path(self):
        """Where the only project's memory lies in the repository."""
        (project,) = self.git("ls-tree", "--name-only", f"{BRANCH}:projects").split()
        return f"projects/{project}/memory"

    def plant(self, path, text, mode="100644"):
        """Commits a file by plumbing, which takes names that `git add` refuses."""
        blob = self.git("hash-object", "-w", "--stdin", stdin=text).strip()
        tree = self._tree_with(f"{BRANCH}^{{tree}}", path.split("/"), f"{mode} blob {blob}")
        commit = self.git("commit-tree", tree, "-p", BRANCH, "-m", "by hand").strip()
        self.git("update-ref", f"refs/heads/{BRANCH}", commit)

    def _tree_with(self, tree, parts, leaf):
        rows = self.git("ls-tree", "-z", tree).split("\0")[:-1] if tree else []
        children = dict(reversed(row.split("\t", 1)) for row in rows)
        if parts[1:]:
            inner = children.get(parts[0], "").rpartition(" ")[2]
            leaf = f"040000 tree {self._tree_with(inner, parts[1:], leaf)}"
        children[parts[0]] = leaf
        listing = "".join(f"{child}\t{name}\0" for name, child in children.items())
        return self.git("mktree", "-z", stdin=listing).strip()


def texts_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes().decode() for path in files}


def settle(*machines):
    """Each sends its changes, and then all but the last take the rest."""
    for machine in (*machines, *machines[:-1]):
        machine.sync_and_accept()
