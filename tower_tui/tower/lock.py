"""One tower at a time. The system frees the lock however its holder ends."""

from filelock import BaseFileLock, FileLock, Timeout

from tower_tui.errors import TowerError
from tower_tui.tower.home import Home

_PATIENCE = 1  # seconds: another command may hold the lock for an instant, to see whether it is free
TAKEN = "A tower is already running in this project. Follow it with `tower-tui watch`, or quit it first."


def acquire(home: Home) -> BaseFileLock:
    lock = FileLock(home.lock, thread_local=False)
    try:
        lock.acquire(timeout=_PATIENCE)
    except Timeout:
        raise TowerError(TAKEN) from None
    return lock


def is_held(home: Home) -> bool:
    if not home.lock.exists():
        return False
    try:
        with FileLock(home.lock, timeout=0.06):
            return False
    except Timeout:
        return True
