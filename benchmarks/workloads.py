"""Seeded journals and transcripts of realistic size."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable
from pathlib import Path

from evals.rig.transcripts import bash_call, typed

_SYLLABLES = "ba co de fi gu ka lo me ni pa qui ro sa tu ve wo xi za".split()
_GLUE = "the when for in with after before and to of".split()
_ENTRY = """\
## [ERR-2026{month:02}{day:02}-{number:05}] {slug}

**Logged**: 2026-{month:02}-{day:02}T10:00:00Z
**Priority**: {priority}
**Status**: {status}
**Area**: backend

### Summary
{summary}

### Error
```text
Traceback (most recent call last):
  File "/srv/app/{slug}.py", line {number}, in run
{message}
```

### Context
- {context}
- {more_context}

### Suggested Fix
{fix}

### Metadata
- Reproducible: yes
- Related Files: src/{slug}.py

---

"""


def message(number: int) -> str:
    return f"ModuleNotFoundError: No module named 'package{number}x'"


def sentences(count: int) -> list[str]:
    """Different ones. Every other says what not to do, so that conflicts are looked for."""
    dice = random.Random(count)
    words = ["".join(dice.choices(_SYLLABLES, k=3)) for _ in range(3000)]
    forms = ("Use {} for the {} of {} and {}", "Use {} with {} in {}, never {}")
    return [forms[number % 2].format(*dice.sample(words, 4)) for number in range(count)]


def journal(count: int, seed: int = 0) -> str:
    """About 860 bytes an entry, the median of public journals. One in ten is a repeat."""
    dice = random.Random(count + seed)
    words = ["".join(dice.choices(_SYLLABLES, k=3)) for _ in range(3000)]

    def sentence(length: int) -> str:
        text = " ".join(dice.choice(_GLUE if n % 3 == 2 else words) for n in range(length))
        return f"{text.capitalize()} `{dice.choice(words)} --{dice.choice(words)}`."

    return _entries(count, dice, words, sentence)


def skewed_journal(count: int) -> str:
    """About 100 words an entry, from 5,000. As in prose, the nth commonest has a weight of 1/n."""
    dice = random.Random(count)
    words = dice.sample(["".join(one) for one in itertools.product(_SYLLABLES, repeat=3)], 5000)
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def sentence(length: int) -> str:
        drawn = dice.choices(words, cum_weights=weights, k=length * 5 // 3)
        return f"{' '.join(drawn).capitalize()}."

    return _entries(count, dice, words, sentence)


def _entries(
    count: int, dice: random.Random, words: list[str], sentence: Callable[[int], str]
) -> str:
    entries = []
    said: dict[str, str] = {}
    for number in range(count):
        if number % 10 != 9:
            said = {"summary": sentence(14), "fix": sentence(20), "message": message(number)}
        entries.append(
            _ENTRY.format(
                **said,
                number=number,
                month=dice.randint(1, 12),
                day=dice.randint(1, 28),
                slug=dice.choice(words),
                priority=dice.choice(["low", "medium", "high"]),
                status=dice.choice(["resolved", "resolved", "pending"]),
                context=sentence(13),
                more_context=sentence(13),
            )
        )
    return "".join(entries)


def write_notes(memory: Path, count: int) -> None:
    """About 1,500 bytes a note. The index links 190; most others are logs, and some are rules."""
    dice = random.Random(count)
    words = ["".join(dice.choices(_SYLLABLES, k=3)) for _ in range(3000)]
    index = []
    for number in range(count):
        kind = "feedback" if number % 20 == 0 else "project"
        name = f"{kind}_{number}" if number < 190 or kind == "feedback" else f"session_{number}"
        about, body = (" ".join(dice.choices(words, k=length)) for length in (10, 200))
        head = f"---\nname: {name}\ndescription: {about}\ntype: {kind}\n---\n"
        (memory / f"{name}.md").write_text(f"{head}\n{body}\n")
        index.append(f"- [{name}]({name}.md) - {about}\n")
    (memory / "MEMORY.md").write_text("".join(index[:190]))


def write_transcripts(folder: Path, project: Path, megabytes: int) -> None:
    """Ten megabytes a conversation; one command in twenty fails.

    The person types five messages a megabyte, as in public transcripts.
    """
    dice = random.Random(megabytes)
    words = ["".join(dice.choices(_SYLLABLES, k=3)) for _ in range(3000)]
    for conversation in range(megabytes // 10):
        with (folder / f"{conversation}.jsonl").open("w") as file:
            for step in range(2000):
                if step % 40 == 0:
                    text = " ".join(dice.choices(words, k=dice.randint(1, 35)))
                    at = f"2026-01-01T00:{conversation % 60:02}:{step // 40:02}.000Z"
                    file.write(typed(text, cwd=str(project), timestamp=at))
                call, fails = f"toolu_{conversation}_{step}", step % 20 == 0
                output = f"Exit code 1\n{message(step)}" if fails else "some output\n" * 400
                file.write(bash_call(call, "make", output, fails, cwd=str(project)))
