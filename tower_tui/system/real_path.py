"""One spelling for each folder, which every program accepts as its working folder."""

import sys
from pathlib import Path

_drives: dict[Path, Path] = {}  # a network share, and the mapped drive by which it was reached


def real_path(path: Path) -> Path:
    """Resolves the path, but lets a mapped drive keep its letter: `cmd.exe` refuses to work in a UNC path.

    The letter is remembered, because git reports the same folders by their UNC paths.
    """
    resolved = path.resolve()
    if sys.platform != "win32" or not resolved.drive.startswith("\\\\"):
        return resolved
    drive = Path(path.absolute().anchor)
    if drive.drive.endswith(":") and (share := drive.resolve()) != drive:
        _drives.setdefault(share, drive)
    share = next((share for share in _drives if resolved.is_relative_to(share)), resolved)
    return _drives[share] / resolved.relative_to(share) if share in _drives else resolved
