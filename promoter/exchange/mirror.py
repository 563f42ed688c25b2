"""A bare copy of the user's repository. Nothing is checked out, so no link in it is followed."""

from __future__ import annotations

import io
import os
import subprocess

from promoter import disk
from promoter.context import Context
from promoter.exchange.folder import Texts, as_text, changed_names, is_plain_name
from promoter.refusal import Refusal
from promoter.store import files
from promoter.store.sync_settings import shown_url

MIRROR_FOLDER = "mirror.git"
BRANCH = "refs/heads/memory"
_FETCHED = "refs/remote/memory"
_OUTGOING = "refs/outgoing"
_SECONDS = 120
# These would point git at the project's own repository, as they do inside a git hook.
_OTHER_REPOSITORY = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
)
# The user's settings for their own work. Those for transport and credentials stay in force.
_OVERRIDES = (
    "gc.autoDetach=false",
    f"core.hooksPath={os.devnull}",
    "core.ignoreCase=false",
    "core.precomposeUnicode=false",
    "push.gpgSign=false",
    "push.pushOption=",
    "push.negotiate=false",
    "push.recurseSubmodules=no",
    "fetch.recurseSubmodules=no",
)
# What fetch and push say of a remote that names its objects by another hash.
_OTHER_HASH = (b"mismatched algorithms", b"support this repository's hash algorithm")
_NEVER_PROMPT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}


class _OtherHash(Refusal):
    """The mirror and the remote name their objects by different hashes."""


class Mirror:
    """Use it under the lock of the sync."""

    def __init__(self, context: Context, folder: str, url: str, may_prompt: bool) -> None:
        self.folder, self.url, self._may_prompt = folder, url, may_prompt
        self._variables = {k: v for k, v in context.variables.items() if k not in _OTHER_REPOSITORY}
        self._variables.update({} if may_prompt else _NEVER_PROMPT)
        self._variables["LANGUAGE"] = "en"
        self.passed_over: list[str] = []

    @property
    def hash_name(self) -> str:
        config = disk.read_text(os.path.join(self.folder, "config"))
        return "sha256" if "objectformat = sha256" in config else "sha1"

    def fetch(self) -> str:
        """The remote's latest commit, or nothing while it has none of ours."""
        for name in ("HEAD", "config", "packed-refs", _FETCHED, _OUTGOING):
            # A killed git leaves these, and nobody else works here.
            files.remove(os.path.join(self.folder, f"{name}.lock"))
        if not os.path.isdir(os.path.join(self.folder, "objects", "pack")):
            self._create("sha1")
        everything = "+refs/heads/*:refs/remote/*"
        command = ("fetch", "--quiet", "--prune", "--no-tags", "--", self.url, everything)
        try:
            self._git(*command)
        except _OtherHash:
            self._create_with_other_hash()
            self._git(*command)
        return self._git("for-each-ref", "--format=%(objectname)", _FETCHED).decode().strip()

    def descends(self, commit: str, earlier: str) -> bool:
        return not self._run("merge-base", "--is-ancestor", earlier, commit).returncode

    def common_ancestor(self, commit: str, other: str) -> str:
        """Empty if they have none, or one of them is not here."""
        return self._run("merge-base", commit, other).stdout.decode().strip()

    def read_also(self, other_mirror: str) -> None:
        """For a dry run's scratch mirror, which lacks the commits that the remote has lost."""
        objects = os.fsencode(os.path.join(other_mirror, "objects"))
        files.write_private(os.path.join(self.folder, "objects", "info", "alternates"), objects)

    def texts(self, commit: str) -> Texts:
        rows = self._git("ls-tree", "-r", "-z", commit).split(b"\0")[:-1] if commit else []
        blobs, self.passed_over = {}, []
        for row in rows:
            facts, _, name = row.decode(errors="replace").partition("\t")
            if facts.startswith("100") and is_plain_name(name):
                blobs[name] = facts.split()[2]
            elif "/" in name:
                self.passed_over.append(name)
        wanted = "".join(f"{blob}\n" for blob in blobs.values()).encode()
        stream, texts = io.BytesIO(self._git("cat-file", "--batch", feed=wanted)), {}
        for name in blobs:
            text = as_text(stream.read(int(stream.readline().split()[2]) + 1)[:-1])
            if text is None:
                self.passed_over.append(name)
            else:
                texts[name] = text
        return texts

    def commit(self, parent: str, before: Texts, after: Texts) -> str:
        names = changed_names(before, after)
        who = "committer promote-memory <> now"
        script = [f"commit {_OUTGOING}\n{who}\n".encode(), _data(f"Sync {len(names)} files")]
        script += [f"from {parent}\n".encode()] if parent else []
        for name in names:
            path = name.replace('"', '\\"')
            if name in after:
                script += [f'M 100644 inline "{path}"\n'.encode(), _data(after[name])]
            else:
                script.append(f'D "{path}"\n'.encode())
        self._git("fast-import", "--quiet", "--force", "--date-format=now", feed=b"".join(script))
        return self._git("rev-parse", _OUTGOING).decode().strip()

    def push(self, commit: str) -> None:
        """It is never forced, so it fails if another machine came first."""
        try:
            self._git("push", "--quiet", "--", self.url, f"{commit}:{BRANCH}")
        except _OtherHash:
            # An empty remote shows its hash only now.
            self._create_with_other_hash()
            raise

    def _create(self, hash_name: str) -> None:
        files.private_folder(self.folder)
        self._variables["GIT_DEFAULT_HASH"] = hash_name
        self._git("init", "--quiet", "--bare", "--template=")

    def _create_with_other_hash(self) -> None:
        other = "sha1" if self.hash_name == "sha256" else "sha256"
        files.remove_folder(self.folder)
        self._create(other)

    def _git(self, *arguments: str, feed: bytes = b"") -> bytes:
        done = self._run(*arguments, feed=feed)
        if done.returncode:
            cause = shown_url(" ".join(done.stderr.decode(errors="replace").split())[:400])
            kind = _OtherHash if any(words in done.stderr for words in _OTHER_HASH) else Refusal
            raise self._failure(f"git {arguments[0]} failed: {cause}", kind)
        return done.stdout

    def _run(self, *arguments: str, feed: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        overrides = (word for setting in _OVERRIDES for word in ("-c", setting))
        try:
            return subprocess.run(
                ["git", "--git-dir=.", *overrides, *arguments],
                cwd=self.folder,
                env=self._variables,
                input=feed,
                capture_output=True,
                timeout=_SECONDS,
                # With no terminal, ssh cannot ask either.
                start_new_session=not self._may_prompt,
            )
        except subprocess.TimeoutExpired as error:
            raise self._failure(f"git {arguments[0]} took over {_SECONDS} seconds") from error
        except FileNotFoundError as error:
            raise Refusal("sync needs git, which was not found", "Install git.") from error

    def _failure(self, cause: str, kind: type[Refusal] = Refusal) -> Refusal:
        hint = "Nothing is lost. Fix that and sync again, or name another repository: --remote URL"
        return kind(f"Cannot sync with {shown_url(self.url)}: {cause}", hint, "unreachable")


def _data(text: str) -> bytes:
    data = text.encode(errors="surrogateescape")
    return b"data %d\n%s\n" % (len(data), data)
