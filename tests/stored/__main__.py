"""`python -m tests.stored` writes the latest format's pins and sample run anew. Once it is released, never run this."""

import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.end_to_end.office import Office
from tests.stored import pins

PLACE = "/projects/tea shop"
_KEPT_NOTES = ("plan", "letters", "policy")


def play(office):
    """T0001 is done on an assumption, T0002 has used up its repair, and a request to skip T0003 waits for a tower."""
    office.plan("—", "—", "2", "2")
    office.cast("T0001", asks="Would you prefer green tea?")
    office.cast("T0002", status=None)
    office.run_to_pause("--repairs", "1", "--question-policy", "assume")
    office.do("skip", "T0003")


def keep(office, folder):
    """Copies the run, less all that tells of this machine."""
    shutil.copytree(office.orders, folder / "_ct-workorders")
    for part in ("operator", "journal"):
        shutil.copytree(office.root / ".tower" / part, folder / "dot-tower" / part)
    with closing(sqlite3.connect(folder / "dot-tower/journal/journal.db")) as journal:
        with journal:
            journal.execute("DELETE FROM notes WHERE name NOT IN (?, ?, ?)", _KEPT_NOTES)
            flags = {"backend": "process", "repairs": 1, "question_policy": "assume"}
            notes = {"root": PLACE, "flags PLAN-001": flags, "file PLAN-001": {}}
            journal.executemany("INSERT INTO notes VALUES (?, ?)", [(k, json.dumps(v)) for k, v in notes.items()])
        journal.execute("VACUUM")
    for path in (path for path in folder.rglob("*") if path.is_file()):
        private = (office.root.parent, sys.prefix)
        assert not any(str(each).encode() in path.read_bytes() for each in private), f"{path} names this machine"


def main():
    if found := pins.breaches(but=pins.LATEST):
        sys.exit("\n".join(found))
    folder = pins.LATEST.parent
    shutil.rmtree(folder, ignore_errors=True)
    pins.write_latest()
    with TemporaryDirectory() as scratch:
        os.environ["HOME"] = os.environ["USERPROFILE"] = str(Path(scratch, "home"))
        office = Office(Path(scratch))
        try:
            play(office)
        finally:
            office.close()
        keep(office, folder)
    print(f"Wrote {folder}")


if __name__ == "__main__":
    main()
