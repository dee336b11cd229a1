"""Sets tower-tui up in `.venv/` if need be, and runs it or its tests.

python bootstrap.py demo        any tower-tui command, with its flags
python bootstrap.py test        the tests, with any of pytest's flags
"""

import signal
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install(for_tests: bool) -> None:
    stamp = VENV / ("dev.installed" if for_tests else "app.installed")
    wanted = (HERE / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {VENV} ...", file=sys.stderr)
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--editable", ".[dev]" if for_tests else "."], cwd=HERE, check=True)
    stamp.write_bytes(wanted)


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("tower-tui needs Python 3.11 or newer.")
    for_tests = words[:1] == ["test"]
    try:
        install(for_tests)
    except subprocess.CalledProcessError:
        sys.exit("The installation failed, for the reason above.")
    if for_tests:
        return subprocess.call([PYTHON, "-m", "pytest", "-q", "-n", "auto", *words[1:]], cwd=HERE)
    tower = subprocess.Popen([PYTHON, "-m", "tower_tui", *words])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the tower to act on
    return tower.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
