"""Moves a state directory of format 1 to another home, without the product's help."""

import hashlib
import json
import sqlite3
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
        for path in (*folder.rglob("*.md"), *folder.rglob("*.json")):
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

    def _edit(self, notes, path, role, encoding, before, after, splices):
        """A note names its project, so its fingerprints and offsets move with it."""
        if role == "note":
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
