"""Git repositories, read from their files as the host reads them."""

from __future__ import annotations

import os

from promoter import disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

# Finding the first commit walks the whole history, and a hook may be waiting.
_ROOT_COMMIT_SECONDS = 4
# What HEAD names in a repository whose real head lies in binary tables.
_KEPT_IN_REFTABLE = ".invalid"


def work_tree(directory: str) -> str:
    """The nearest folder that holds a `.git`; without one, the directory itself."""
    folder = directory
    while not os.path.exists(os.path.join(folder, ".git")):
        parent = os.path.dirname(folder)
        if parent == folder:
            return directory
        folder = parent
    return folder


def main_tree(tree: str) -> str:
    """What all linked worktrees of a repository map to."""
    dot_git = os.path.join(tree, ".git")
    git_dir = os.path.isfile(dot_git) and _pointer(dot_git, "gitdir:")
    common = git_dir and _pointer(os.path.join(git_dir, "commondir"))
    if not git_dir or not common or _pointer(os.path.join(git_dir, "gitdir")) != dot_git:
        return tree
    return os.path.dirname(common) if os.path.basename(common) == ".git" else common


def all_trees(root: str) -> list[str]:
    folder = os.path.join(_common_dir(root), "worktrees")
    links = (_pointer(os.path.join(folder, name, "gitdir")) for name in disk.names(folder))
    return [root, *(os.path.dirname(link) for link in links if link)]


def branch(tree: str, variables: Mapping[str, str]) -> str:
    """Empty when the head is detached, or outside git."""
    head = disk.read_text(os.path.join(_git_dir(tree), "HEAD"))
    name = head.partition("ref: refs/heads/")[2].strip()
    if name == _KEPT_IN_REFTABLE:
        return (_git(tree, variables, "branch", "--show-current") or "").strip()
    return name


def head_stamp(tree: str) -> object:
    """Changes whenever the branch does, and starts no process."""
    folder = _git_dir(tree)
    return [disk.stamp(os.path.join(folder, name)) for name in ("HEAD", "reftable/tables.list")]


def main_remote(root: str) -> str:
    """The address of `origin`, else of the first remote, the same over ssh and https."""
    import re

    config = disk.read_text(os.path.join(_common_dir(root), "config"))
    remotes = dict(re.findall(r'\[remote "(.*)"\][^\[]*?\burl ?= ?"?([^"\r\n]+)', config))
    return normalised_remote(remotes.get("origin") or next(iter(remotes.values()), ""))


def normalised_remote(url: str) -> str:
    """Without its scheme, credentials or `.git`."""
    import re

    address = re.fullmatch(r"(?:\w+://)?(?:[^/]*@)?([\w.-]{2,})(?::\d+/|[:/])/?(.+)", url.strip())
    name = f"{address[1]}/{address[2]}".lower() if address else url.strip().removeprefix("file://")
    return name.rstrip("/").removesuffix(".git")


class FirstCommit:
    """Both are empty outside git, and in a repository with no commit yet."""

    def __init__(self, commit: str = "", why_unknown: str = "") -> None:
        self.commit, self.why_unknown = commit, why_unknown


def first_commit(root: str, variables: Mapping[str, str]) -> FirstCommit:
    arguments = ("rev-list", "--first-parent", "--max-parents=0", "--ignore-missing", "HEAD", "--")
    found = _git(root, variables, *arguments, seconds=_ROOT_COMMIT_SECONDS)
    if found is None and os.path.exists(os.path.join(root, ".git")):
        return FirstCommit(why_unknown="git does not give it (`git log` there shows why)")
    commit = (found or "").strip()
    if commit in shallow_commits(root):
        return FirstCommit(why_unknown="it is a shallow clone")
    return FirstCommit(commit)


def root_commit(root: str, variables: Mapping[str, str]) -> str:
    return first_commit(root, variables).commit


def shallow_commits(root: str) -> list[str]:
    """Those at which a shallow clone's history is cut, and which git shows as first commits."""
    return disk.read_text(os.path.join(_common_dir(root), "shallow")).split()


def commit(tree: str, variables: Mapping[str, str]) -> str:
    return (_git(tree, variables, "rev-parse", "--short", "HEAD") or "").strip()


def history_stamp(tree: str) -> object:
    """Changes with each commit, checkout and staged change, and starts no process."""
    names = ("HEAD", "logs/HEAD", "index", "reftable/tables.list")
    return [disk.stamp(os.path.join(_git_dir(tree), name)) for name in names]


def read_history(tree: str, variables: Mapping[str, str], *arguments: str) -> str:
    """Empty when git cannot say soon. A partial clone fetches nothing for it."""
    settings = ("-c", "protocol.allow=never", "-c", "log.follow=false")
    return _git(tree, variables, *settings, *arguments, seconds=5) or ""


def is_tracked(path: str, variables: Mapping[str, str]) -> bool:
    """True also when git cannot say, since that leaves the file alone."""
    folder, name = os.path.split(path)
    if not os.path.exists(os.path.join(work_tree(folder), ".git")):
        return False
    return _git(folder, variables, "ls-files", "--", name) != ""


def _git(
    folder: str, variables: Mapping[str, str], *arguments: str, seconds: int = 20
) -> str | None:
    import subprocess

    command = ["git", "--literal-pathspecs", "-c", "core.fsmonitor=false", *arguments]
    # The user's settings may say, with `safe.directory`, that another owner's folder is trusted.
    environment = {
        key: value
        for key, value in variables.items()
        if not key.startswith("GIT_") or key.startswith("GIT_CONFIG_")
    }
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env={**environment, "LC_ALL": "C"},
            capture_output=True,
            timeout=seconds,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    if done.returncode:
        return "" if b"not a git repository" in done.stderr else None
    return done.stdout.decode(errors="replace")


def _git_dir(tree: str) -> str:
    dot_git = os.path.join(tree, ".git")
    return _pointer(dot_git, "gitdir:") or dot_git


def _common_dir(root: str) -> str:
    dot_git = os.path.join(root, ".git")
    return _pointer(dot_git, "gitdir:") or (dot_git if os.path.isdir(dot_git) else root)


def _pointer(file: str, prefix: str = "") -> str:
    text = disk.read_text(file).strip()
    if not text or not text.startswith(prefix) or "\0" in text:
        return ""
    return os.path.realpath(os.path.join(os.path.dirname(file), text[len(prefix) :].strip()))
