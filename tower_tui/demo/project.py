"""Makes the demo's git project. As in real ones, the split table names no tickets, and the tickets point back."""

import subprocess
import time
from pathlib import Path

from tower_tui.demo.scenario import PARTS, PLAN, RESEARCH, WORDS
from tower_tui.errors import TowerError
from tower_tui.model.records import TicketLanguage
from tower_tui.tickets.control_tower.templates import Keys, plan_text, ticket_text
from tower_tui.tickets.files.read import CONFIG_FILE, FOLDER

# Whatever the operator's own git settings are, the demo signs nothing and runs no hooks.
_GIT_SETTINGS = {
    "user.name": "tower-tui demo",
    "user.email": "demo@example.invalid",
    "commit.gpgsign": "false",
    "core.hooksPath": ".git/no-hooks",
    "core.autocrlf": "false",
}


def make_project(root: Path, language: str) -> None:
    files = {".gitignore": "__pycache__/\n", "shop/__init__.py": "", **_workorders(language)}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    git(root, "init", "--initial-branch", "main")
    for key, value in _GIT_SETTINGS.items():
        git(root, "config", key, value)
    git(root, "add", ".")
    git(root, "commit", "--message", "Start the shop")


def git(folder: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    except FileNotFoundError:
        raise TowerError("The demo needs git. Install it and put it on PATH.") from None
    if done.returncode:
        raise TowerError(f"git {arguments[0]} failed: {done.stderr.strip()}")
    return done.stdout.strip()


def _workorders(language: str) -> dict[str, str]:
    words, now, written_in = WORDS[language], time.time(), TicketLanguage(language)
    files = {CONFIG_FILE: "auto-session: yolo\nyolo_max_retries: 3\nauto_commit: off\n"}
    files[f"{PLAN}-csv-export.md"] = plan_text(
        PLAN, words["plan"], "IN_PROGRESS", [words["plan"]], now, {}, language=written_in
    )
    table = ["DONE", "", "### 拆單建議摘要", "", "| # | 標題 | 依賴 |", "|---|---|---|"]
    for number, part in enumerate(PARTS, 1):
        title = part.english if language == "en" else part.chinese
        table.append(f"| {number} | {title} | {part.needs} |")
        keys: Keys = {"project": f"{PLAN}（工單 {number}/{len(PARTS)}）", "affects_files": part.files}
        task = [words["task"].format(*part.files)]
        files[f"{part.ticket}-{part.module}.md"] = ticket_text(
            part.ticket, PLAN, title, task, now, keys, language=written_in
        )
    files[f"{RESEARCH}-research-export.md"] = ticket_text(
        RESEARCH, PLAN, words["research"], [words["research"]], now, {"type": "research"}, status="DONE", report=table
    )
    return {f"{FOLDER}/{name}": text for name, text in files.items()}
