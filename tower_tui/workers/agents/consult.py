"""One question to an agent, outside any run."""

import logging
import subprocess

from tower_tui.errors import TowerError
from tower_tui.workers.agents.program import Program

LAST_LINES = 5

_log = logging.getLogger(__name__)


def consult(program: Program, prompt: str) -> str:
    """Runs the program once in the project, and returns what it printed. An agent can only read."""
    argv = program.consultation(prompt)
    _log.info("consulting %s", argv[0])
    env = program.consultation_environment()
    ended = subprocess.run(argv, cwd=program.root, env=env, input=prompt.encode(), capture_output=True)
    answer = ended.stdout.decode("utf-8-sig", "replace")
    if ended.returncode == 0:
        return answer
    lines = (ended.stderr.decode(errors="replace") + answer).strip().splitlines()[-LAST_LINES:]
    raise TowerError("\n".join([f"{program.words[0]} ended with exit code {ended.returncode}.", *lines]))
