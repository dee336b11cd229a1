"""What each backend can do. Other code asks this table, and never compares a backend's name."""

from tower_tui.model.frozen import frozen


@frozen
class BackendKind:
    title: str  # as it is shown
    is_local: bool = False  # the tower starts the worker itself, in a folder of its choice, and can end it
    is_host: bool = False  # another program starts its own agents, and the tower has to stay in one of its tabs
    has_windows: bool = False  # a worker has a terminal that the operator can attach to
    lists_questions: bool = False  # it keeps its own list of the workers' questions
    repeats_reports: bool = False  # a report can arrive twice, or late


BACKENDS = {
    "bat": BackendKind("BAT", is_host=True, lists_questions=True, repeats_reports=True),
    "tmux": BackendKind("tmux", is_local=True, has_windows=True),
    "process": BackendKind("process", is_local=True),
}


def backend_kind(name: str) -> BackendKind:
    """A worker that was started by hand has a backend that can do nothing."""
    return BACKENDS.get(name) or BackendKind(name)


def can_follow(backend: str, started_by: str) -> bool:
    """Local backends can pick up each other's workers."""
    return backend == started_by or (backend_kind(backend).is_local and backend_kind(started_by).is_local)
