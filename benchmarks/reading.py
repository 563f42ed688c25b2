"""python -m benchmarks.reading DIR: how well the reader finds the entries in labelled journals.

DIR holds the journals and a truth.json: a list of {"file": path, "entry_lines": [numbers]}.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path

from promoter.journal.reader import read_journal
from promoter.journal.vocabulary import Vocabulary
from promoter.store.settings_schema import parse_settings
from promoter.text.document import decode


def main(folder: Path) -> None:
    vocabulary = Vocabulary(parse_settings(b"", "")["vocabulary"])
    right = labelled = reported = 0
    for truth in json.loads((folder / "truth.json").read_text("utf-8")):
        name, wanted = truth["file"], set(truth["entry_lines"])
        entries, _ = read_journal(decode((folder / name).read_bytes()).text, name, name, vocabulary)
        found = {entry.line for entry in entries}
        right += len(found & wanted)
        labelled += len(wanted)
        reported += len(found)
        if found != wanted:
            print(f"{name}: missed {sorted(wanted - found)}, invented {sorted(found - wanted)}")
    print(f"Found {right} of {labelled} entries, and invented {reported - right}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
