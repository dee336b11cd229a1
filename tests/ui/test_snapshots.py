"""Reaches each screen by key presses, and compares it with its picture in `screenshots/`.

`--snapshot-update` draws the pictures afresh.
"""

from pathlib import Path
from typing import NamedTuple

import pytest
import pytest_textual_snapshot

from tests.ui.dashboard_driver import SMALL, Dashboard
from tests.ui.picture import picture
from tests.ui.rehearsal import BY_DAY, OVERNIGHT, Rehearsal
from tower_tui.model.events import MarkSeen, Message
from tower_tui.model.records import Question
from tower_tui.model.workers import PermissionRequest
from tower_tui.ui.app import TowerApp
from tower_tui.wording import Language

SCREENSHOTS = Path(__file__).parents[2] / "screenshots"
WIDE, ROOMY, MIDDLING = (140, 22), (132, 34), (100, 30)
ENDINGS = (("A", "CRLF"), ("B", "LF"))
LAYOUTS = (("A", "A page of its own, under Settings"), ("B", "A dialog on the list of orders"))


def story(session):
    """Plays the run, and stops at each named moment."""
    words = session.words
    yield "proposal"
    session.wait(40)
    session.answer("A")
    session.wait(362)
    session.hand_in("T0041")
    session.wait(130)
    session.ask("T0042", Question("Q-1", words["question"], ENDINGS, "A", ("shop/writer.py",)))
    session.wait(215)
    yield "at work"
    session.hand_in("T0042")
    session.wait(95)
    session.hand_in("T0043", notes=words["suggestion"], suggests=True)
    yield "suggestion"
    session.wait(75)
    session.answer("B")
    session.wait(140)
    yield "midway"
    session.hand_in("T0045", "FAILED", words["failure"])
    session.wait(50)
    session.answer("A")
    session.wait(170)
    session.strays["T0044"] = ["shop/theme.css"]
    session.hand_in("T0044")
    yield "merge"
    session.wait(110)
    session.answer("A")
    session.wait(80)
    session.hand_in("T0045")
    session.wait(150)
    yield "last row"


def night(session):
    """Nobody is there once the table is approved. It ends with all done that can be."""
    words = session.words
    session.answer("A")
    session.wait(362)
    session.hand_in("T0041")
    session.wait(130)
    session.ask("T0042", Question("Q-1", words["question"], ENDINGS, "A", needs_person=True))
    session.wait(215)
    session.expectations["T0043"] = ("tests/test_orders.py::test_columns",)
    session.failing.add("T0042")
    session.hand_in("T0042")
    session.wait(95)
    session.hand_in("T0043", notes=words["suggestion"], suggests=True)
    session.wait(75)
    session.strays["T0042"] = ["CHANGELOG.md"]
    session.hand_in("T0042")
    session.wait(170)
    session.hand_in("T0044")
    session.wait(110)
    session.hand_in("T0045", "BLOCKED", words["failure"])
    session.wait(10)
    session.send(MarkSeen("T0041"))
    yield "morning"


def ask_for_permission(session):
    session.requests["T0044"] = (PermissionRequest("1", "Bash: npm install date-fns", "Bash(npm install:*)"),)
    session.send()


def garble_a_report(session):
    session.send(Message("T0044 搞定了"))


def ask_for_a_preference(session):
    text = "Where would you like the export's settings?"
    block = f"#### Q-1：{text}\n- Worker 建議：[A], as the import's are\n- 影響範圍：shop/settings.py\n- 阻塞：是"
    session.ask("T0044", Question("Q-1", text, LAYOUTS, "A", ("shop/settings.py",), block, needs_person=True))


def fail_after_three_renews(session):
    session.edit("T0045", renew_count=3)
    session.hand_in("T0045", "FAILED", session.words["failure"])


class Scene(NamedTuple):
    moment: str
    keys: str
    shows: str  # once the keys have done their work
    size: tuple[int, int] = MIDDLING
    twist: object = None
    language: Language = Language.EN


SCENES = {
    "main": Scene("midway", "", "26 passed", ROOMY),
    "main-zh": Scene("midway", "", "26 passed", ROOMY, language=Language.ZH),
    "80x24": Scene("at work", "", "git commit", SMALL),
    "proposal": Scene("proposal", "a", "▸ a"),
    "dialog-a": Scene("at work", "d", "▸ d", twist=garble_a_report),
    "dialog-b": Scene("midway", "b", "▸ b", twist=fail_after_three_renews),
    "dialog-c": Scene("suggestion", "escape i b", "▸ b"),
    "dialog-e": Scene("merge", "a", "▸ a"),
    "question": Scene("at work", "down", "▸ a", twist=ask_for_a_preference),
    "permission": Scene("at work", "c", "▸ c", twist=ask_for_permission),
    "review": Scene("morning", "down down", "test_columns", WIDE),
    "review-zh": Scene("morning", "down", "其他選項", SMALL, language=Language.ZH),
    "timeline": Scene("last row", "g", "Critical path"),
}


class PicturedApp(TowerApp):
    def export_screenshot(self, **_):
        return picture(self)


class InScreenshots(pytest_textual_snapshot.SVGImageExtension):
    @classmethod
    def get_location(cls, *, test_location, index):
        return str(SCREENSHOTS / f"{test_location.item.callspec.id}.svg")

    @classmethod
    def write_snapshot(cls, *, snapshot_location, snapshots):
        """Without the warning that the file is not named after the test."""
        Path(snapshot_location).write_text(snapshots[0][0], encoding="utf-8", newline="\n")


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_the_screen_looks_like_its_picture(scene, snap_compare_in_screenshots, monkeypatch):
    is_morning = scene.moment == "morning"
    session = Rehearsal(scene.language, OVERNIGHT if is_morning else BY_DAY)
    assert scene.moment in (night if is_morning else story)(session)  # which plays it that far
    if scene.twist:
        scene.twist(session)
    if not is_morning:  # or the review would open
        session.send(*map(MarkSeen, session.snapshot.state.jobs))
    monkeypatch.setattr("time.time", lambda: session.now)

    async def press_keys(pilot):
        screen = Dashboard(pilot, session)
        await screen.until(lambda: screen.main.snapshot and bool(screen.dialogs) == has_dialog)
        await screen.shows("T0042" if is_morning else "")
        await screen.press(*scene.keys.split())
        await screen.shows(scene.shows)
        await screen.until(lambda: not session.snapshot.state.jobs or screen.main.worker_tabs._lines)

    has_dialog = bool(session.snapshot.state.decisions)
    app = PicturedApp(session, scene.language)
    assert snap_compare_in_screenshots(app, terminal_size=scene.size, run_before=press_keys)


@pytest.fixture
def snap_compare_in_screenshots(monkeypatch, request):
    monkeypatch.setattr(pytest_textual_snapshot, "SVGImageExtension", InScreenshots)
    return request.getfixturevalue("snap_compare")
