"""Builds the wheel, installs it away from the checkout, and runs the demo there: headless, and with its styles."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
SOURCES = ("pyproject.toml", "README.md", "LICENSE", "tower_tui", "styles")
ON_SCREEN = """
import asyncio, sys
import tower_tui
from tower_tui.demo.setup import demo_session
from tower_tui.engine.settings import Settings
from tower_tui.ui.app import TowerApp
from tower_tui.wording import Language

async def look(app):
    async with app.run_test() as pilot:
        while len(app.screen_stack) < 2:
            await pilot.pause(0.05)
        await pilot.pause()
        assert "T0041" in app.export_screenshot()

assert tower_tui.__file__.startswith(sys.prefix), tower_tui.__file__
with demo_session(Settings(), "en") as session:
    asyncio.run(look(TowerApp(session, Language.EN)))
"""


def run(*command: str | Path, cwd: Path) -> str:
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True, timeout=200)
    return done.stdout.decode()


def build(scratch: Path) -> Path:
    """From a copy, so that nothing left in the checkout by an earlier build can get in."""
    for name in SOURCES:
        (shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy)(CHECKOUT / name, scratch / name)
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "dist", ".", cwd=scratch)
    wheel = next(scratch.glob("dist/*.whl"))
    files = (path for path in (CHECKOUT / "tower_tui").rglob("*.*") if "__pycache__" not in path.parts)
    missing = {path.relative_to(CHECKOUT).as_posix() for path in files} - set(zipfile.ZipFile(wheel).namelist())
    assert not missing, f"the wheel lacks {sorted(missing)}"
    return wheel


def install(wheel: Path, home: Path) -> Path:
    """Returns the scripts folder. The dependencies are borrowed from this environment, but not its editable install."""
    venv.create(home, symlinks=sys.platform != "win32")
    places = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    python = shutil.which("python", path=places["scripts"])
    run(sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-deps", wheel, cwd=home)
    (Path(places["purelib"]) / "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    return Path(places["scripts"])


with tempfile.TemporaryDirectory() as source, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as target:
    scripts = install(build(Path(source)), Path(target).resolve())
    assert '"plan_complete"' in run(scripts / "tower-tui", "demo", "--headless", cwd=scripts)
    run(scripts / "python", "-c", ON_SCREEN, cwd=scripts)
print("The wheel runs the demo.")
