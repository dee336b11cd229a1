"""Finding a program by the name that the operator gave."""

import os
import shutil
import sys
from pathlib import Path


def find_program(name: str, folder: Path, search_path: str) -> str | None:
    """The program that a shell in `folder` would run for `name`. Popen alone would miss `npm.cmd` on Windows."""
    folder = folder.absolute()
    place, program = os.path.split(os.path.expanduser(name))  # noqa: PTH111 (a Path would drop a leading `./`)
    places = [place] if place else search_path.split(os.pathsep)
    if sys.platform == "win32":
        # Before Python 3.12, `which` tries no extensions on a name that has a folder.
        places = places if place else [os.curdir, *places]
        found = shutil.which(program, path=os.pathsep.join(str(folder / each) for each in places))
        return found and str(Path(found).absolute())
    return next(filter(None, (shutil.which(str(folder / each / program)) for each in places)), None)
