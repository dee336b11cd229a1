"""Runs the tests that lean on our dependencies again, with each at the lowest version that pyproject.toml allows."""

import os
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
TESTS = (
    "repo/test_repository.py",  # GitPython
    "tickets",  # PyYAML, markdown-it-py, watchfiles, platformdirs
    "engine",  # filelock, httpx
    "system",  # psutil
    "workers/test_process.py",
    "workers/bat/test_bat_link.py",  # httpx-ws
    "ui/test_snapshots.py",  # Textual, rich
)

declared = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
lowest = [re.sub(r"[>~]=", "==", each, count=1) for each in declared]

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--no-deps", "--target", folder, *lowest], check=True)
    print("With", ", ".join(lowest), flush=True)
    # The newest platformdirs, which stays installed, names a pytest plugin that the lowest does not have.
    pytest = [sys.executable, "-m", "pytest", "-q", "-n", "4", "-p", "no:platformdirs"]
    tests = [f"tests/{each}" for each in TESTS]
    sys.exit(subprocess.call([*pytest, *tests], cwd=CHECKOUT, env={**os.environ, "PYTHONPATH": folder}))
