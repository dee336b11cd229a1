from tests.workers.local_project import either_backend, needs_tmux, posix_only  # noqa: F401
