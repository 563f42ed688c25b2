"""Moves a released state directory to another home, without the product's help."""

import hashlib
import json
import re
import sqlite3
import subprocess
from contextlib import closing


class Relocation:
    """`moves` maps each old path to its new one, the longest first."""

    def __init__(self, moves):
        self.moves = moves

    def text(self, text):
        for old, new in self.moves.items():
            text = text.replace(old, str(new))
        return text

    def files(self, folder):
        for path in (*folder.rglob("*.md"), *folder.rglob("*.json"), *folder.rglob("*.jsonl")):
            path.write_bytes(self.text(path.read_bytes().decode()).encode())

    def failures(self, path):
        with closing(sqlite3.connect(path)) as database, database:
            database.create_function("moved", 1, self.text)
            database.execute("UPDATE sightings SET project = moved(project)")

    def history(self, path):
        notes = {}
        with closing(sqlite3.connect(path)) as database, database:
            database.create_function("moved", 1, self.text)
            database.execute("UPDATE events SET event = moved(event)")
            for run, edits in database.execute("SELECT id, edits FROM runs ORDER BY id").fetchall():
                edits = [self._edit(notes, *edit) for edit in json.loads(edits)]
                database.execute(
                    "UPDATE runs SET project = moved(project), memory_dir = moved(memory_dir), "
                    "edits = ? WHERE id = ?",
                    (json.dumps(edits), run),
                )

    def history_of_format_2(self, path):
        notes = {}
        with closing(sqlite3.connect(path)) as database, database:
            database.create_function("moved", 1, self.text)
            database.execute("UPDATE events SET event = moved(event), subject = moved(subject)")
            database.execute("UPDATE runs SET root = moved(root), memory_dir = moved(memory_dir)")
            for run, edits in database.execute("SELECT id, edits FROM runs ORDER BY id").fetchall():
                edits = [self._named_edit(notes, edit) for edit in json.loads(edits)]
                database.execute("UPDATE runs SET edits = ? WHERE id = ?", (json.dumps(edits), run))

    def repository(self, path):
        """Rewrites every commit, since the notes in a sync repository name their projects too."""
        rest = subprocess.check_output(["git", "fast-export", "--all"], cwd=path)
        stream = b""
        while data := re.search(rb"(?m)^data (\d+)\n", rest):
            end = data.end() + int(data[1])
            moved = self.text(rest[data.end() : end].decode()).encode()
            stream += rest[: data.start()] + b"data %d\n" % len(moved) + moved
            rest = rest[end:]
        command = ["git", "fast-import", "--quiet", "--force"]
        subprocess.run(command, cwd=path, input=stream + rest, check=True)

    def _moves(self, splices):
        return any(self.text(new) != new for _, _, new in splices)

    def _named_edit(self, notes, edit):
        *facts, splices = edit.values()
        *facts, splices = self._edit(notes, *facts, [tuple(one.values()) for one in splices])
        splices = [dict(zip(("start", "old", "new"), one)) for one in splices]
        return dict(zip(edit, (*facts, splices)))

    def _edit(self, notes, path, role, encoding, before, after, splices):
        """A note names its project, so its fingerprints and offsets move with it."""
        if role == "note" or path in notes or (before == "absent" and self._moves(splices)):
            earlier = notes.get(path)
            later = notes[path] = None if after == "absent" else spliced(earlier or "", splices)
            assert (fingerprint(earlier), fingerprint(later)) == (before, after)
            before, after = (fingerprint(text and self.text(text)) for text in (earlier, later))
            splices = [
                (len(self.text((earlier or "")[:start])), self.text(old), self.text(new))
                for start, old, new in splices
            ]
        return self.text(path), role, encoding, before, after, splices


def spliced(text, splices):
    for start, old, new in reversed(splices):
        text = text[:start] + new + text[start + len(old) :]
    return text


def fingerprint(text):
    return "absent" if text is None else hashlib.sha256(text.encode()).hexdigest()[:16]
