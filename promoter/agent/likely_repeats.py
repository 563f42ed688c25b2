"""Entries that may repeat each other in other words. Only the agent can tell, so it sees both."""

from __future__ import annotations

from collections.abc import Sequence

from promoter.rules.groups import Group
from promoter.text import words
from promoter.text.resemblance import Resemblance

# Low, since a false lead costs the agent a glance, and a missed one keeps a lesson out.
LIKELY = 0.11
_LEADS = 3
MOST_TOGETHER = 8


def likely_repeats(groups: Sequence[Group], asked_about: int) -> dict[str, list[str]]:
    """For each of the first `asked_about` groups, the names of those most like it."""
    resemblance = Resemblance([_terms(group) for group in groups])
    return {
        group.name: [groups[i].name for _, i in resemblance.nearest(index, _LEADS, LIKELY)]
        for index, group in enumerate(groups[:asked_about])
    }


def kept_together(likes: dict[str, list[str]]) -> list[list[str]]:
    """Every name once, in clusters, in the order of each cluster's first name in `likes`."""
    cluster_of = {name: [name] for name in likes}
    for rank in range(_LEADS):
        for name, leads in likes.items():
            ours, theirs = cluster_of[name], cluster_of.get(leads[rank]) if leads[rank:] else None
            if theirs and theirs is not ours and len(ours) + len(theirs) <= MOST_TOGETHER:
                ours += theirs
                cluster_of.update(dict.fromkeys(theirs, ours))
    position = {name: index for index, name in enumerate(likes)}
    clusters = {id(cluster): cluster for cluster in cluster_of.values()}
    return [sorted(cluster, key=position.__getitem__) for cluster in clusters.values()]


def _terms(group: Group) -> frozenset[str]:
    if group.lesson:
        texts = [group.lesson.text, *group.lesson.evidence.values()]
    else:
        entry, gist = group.members[0].entry, group.members[0].gist
        texts = [entry.title, *gist.evidence.values(), entry.prose]
    found = words.terms(" ".join(text[:400] for text in texts))
    # `node_modules/.cache` and "the cache in node modules" are about the same thing.
    return found | words.terms(" ".join(found).translate(_JOINTS))


_JOINTS = str.maketrans("./_-", "    ")
