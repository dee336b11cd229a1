"""The pickers and the viewers, and what holds for every dialog."""

import sys
from contextlib import nullcontext
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from textual.content import Content

from tests.ui.dialog_host import EN, ZH, showing
from tests.ui.fake_session import (
    HOSTILE,
    NOW,
    PLAN,
    FakeSession,
    decision,
    job,
    log_entry,
    record,
    row,
    snapshot,
    with_rows,
)
from tower_tui.engine.snapshot import FoundPlan, PlanSummary
from tower_tui.model import run_log
from tower_tui.model.decision_kinds import By
from tower_tui.model.decisions import Action, Label, Option
from tower_tui.model.events import RenewTicket
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import Clue, ClueKind
from tower_tui.system.command_line import join_command
from tower_tui.ui.dialogs.decision import DecisionDialog
from tower_tui.ui.dialogs.decision_list import DecisionList
from tower_tui.ui.dialogs.diff_view import DiffView
from tower_tui.ui.dialogs.mode_picker import ModePicker
from tower_tui.ui.dialogs.plan_picker import PlanPicker
from tower_tui.ui.dialogs.prompt import Prompt, PromptField
from tower_tui.ui.dialogs.renew import RenewDialog
from tower_tui.ui.dialogs.review import ReviewScreen
from tower_tui.ui.dialogs.start import StartDialog
from tower_tui.ui.dialogs.table_editor import TableEditor
from tower_tui.ui.dialogs.ticket_view import TicketView
from tower_tui.ui.dialogs.timeline import Timeline
from tower_tui.ui.dialogs.undo import UndoDialog
from tower_tui.ui.text.layout import wrap
from tower_tui.ui.text.markdown import MarkdownLines

TICKET = record("T0044", "Streaming")


@given(st.text("ab 中文，。「」\n", max_size=80), st.integers(2, 20))
def test_wrapping_keeps_every_character_within_the_width(text, width):
    lines = wrap(Content(text), width)
    assert all(line.cell_length <= width for line in lines)
    assert "".join("".join(line.plain for line in lines).split()) == "".join(text.split())


@given(st.lists(st.sampled_from([*"#>-*_`~|[]()!<&\\ \n\t中a", "\n\n", "1. ", "```", "|-|\n", "---\n", "<a:b>"])))
def test_any_markdown_can_be_set(pieces):
    assert all("\n" not in line.plain for line in MarkdownLines("".join(pieces), 30).lines)


def test_markdown_keeps_all_its_text_and_its_links_do_nothing():
    source = "1. see [it](http://x.test) <ID>\n\n| a | b |\n|-|-|\n| " + "很長" * 7 + "的字 | **z** |"
    lines = MarkdownLines(source, 30).lines
    text = " ".join(line.plain for line in lines)
    assert all(part in text for part in ("1. see it (http://x.test) <ID>", "的字", "z"))
    assert all(line.cell_length == cell_len(line.plain) <= 30 for line in lines)
    assert not any("link" in str(span.style) or "@" in str(span.style) for line in lines for span in line.spans)


async def test_a_plan_is_confirmed_before_it_starts_and_its_mode_can_be_changed():
    async with showing(lambda: PlanPicker(EN, FakeSession())) as host:
        assert host.text.index(PLAN) < host.text.index("PLAN-003") and "3/7" in host.line_with(PLAN)
        await host.press("enter", "enter")
        assert all(part in host.text for part in ("claude -p", "main", "T0046")) and host.results == []
        await host.press("y", "enter")
        await host.open(PlanPicker(EN, FakeSession()))
        await host.press("enter", "m", "enter", "d", "enter", "y", "enter")
        assert host.results == [(PLAN, None), (PLAN, Mode.YOLO)]


async def test_an_obstacle_stops_a_run_but_not_a_watcher():
    session = FakeSession()
    session.obstacle = "No agent is installed."
    async with showing(lambda: PlanPicker(EN, session)) as host:
        await host.press("enter", "y", "enter")
        assert session.obstacle in host.text and host.results == []
        session.read_only = True
        await host.press("escape")
        await host.click("PLAN-003")
        assert host.results == [("PLAN-003", None)]


async def test_with_no_plan_it_says_what_to_do_or_what_went_wrong():
    session = FakeSession()
    session.summaries = []
    async with showing(lambda: PlanPicker(EN, session)) as host:
        await host.press("enter")
        assert "run tasks.md" in host.text and "tower-tui demo" in host.text
        session.errors["plans"] = "The folder is gone."
        await host.open(PlanPicker(EN, session))
        assert "The folder is gone." in host.text and "Reading" not in host.text


async def test_a_mode_is_not_chosen_by_enter_alone():
    async with showing(lambda: ModePicker(EN, Mode.ASK)) as host:
        await host.press("enter", "up", "enter")
        assert host.results == [Mode.YOLO]


async def test_instructions_for_a_renew_survive_one_escape():
    async with showing(lambda: RenewDialog(EN, snapshot(), record("T0041"))) as host:
        await host.press("x", "ctrl+j", "y", "escape", "enter")
        assert host.results == [RenewTicket("T0041", "x\ny")]


async def test_the_list_of_decisions_marks_the_towers_own_and_keeps_its_cursor():
    first, second = decision(), decision("failed", "failed", "T0045", id="2")
    async with showing(lambda: DecisionList(EN, snapshot(first, second))) as host:
        assert "★ tower" in host.line_with("Quote every field?") and "you" in host.line_with("→ Ignore")
        await host.press("down")
        await host.publish(snapshot(decision(id="0"), first, second))
        await host.press("enter")
        assert host.results == [second]


async def test_a_long_ticket_can_be_read_at_its_report():
    session = FakeSession()
    session.texts["T0044"] = "\ufeff# T0044\r\n" + f"- {'step ' * 40}\r\n" * 600 + "## 回報區\r\nAll **done**.\r\n"
    async with showing(lambda: TicketView(EN, session, TICKET)) as host:
        assert "step" in host.text and "All done." not in host.text
        await host.press("r")
        assert "All done." in host.text


async def test_a_ticket_opens_on_its_text_and_its_frontmatter_comes_last():
    session = FakeSession()
    session.texts["T0044"] = "---\nid: T0044\n---\nStream the rows.\n"
    async with showing(lambda: TicketView(EN, session, TICKET)) as host:
        assert "Stream the rows." in host.lines[1] and "id: T0044" in host.text


async def test_the_start_shows_every_command_whole_and_what_a_worker_may_do():
    session = FakeSession()
    commands = (("setup", f"npm ci {'--flag ' * 12}last"), ("verify", "make test\rhidden"))
    session.previewed = {
        "commands": commands,
        "permissions": "workspace",
        "may_do": ("Edit in its own folder.",),
        "warnings": ("No cost is stated.",),
    }
    async with showing(lambda: PlanPicker(EN, session)) as host:
        await host.press("enter")
        for part in ("claude -p", "last", r"make test\rhidden", "in its own folder", "workspace", "No cost is"):
            assert part in host.text


async def test_who_pays_has_a_row_that_a_planners_notes_do_not_push_off_a_small_screen():
    notes = tuple(f"The plan leaves open: question {number}" for number in range(20))
    preview = replace(FakeSession().preview(PLAN), who_pays=("Codex runs on your subscription.",), planner_notes=notes)
    async with showing(lambda: StartDialog(EN, preview, FakeSession())) as host:
        assert "your subscription" in host.line_with("Who pays")


async def test_the_start_says_when_nobody_is_expected_to_watch():
    preview = replace(FakeSession().preview(PLAN), mode=Mode.YOLO, unattended=True, may_do=("",))
    async with showing(lambda: StartDialog(EN, preview, FakeSession())) as host:
        assert "Unattended" in host.line_with("yolo") and "A worker may" not in host.text


async def test_a_form_says_whether_enter_goes_on_or_submits():
    class Form(Prompt):
        def submit(self, *texts):
            self.leave(texts)

    async with showing(lambda: Form(EN, "", Content(), PromptField("One"), PromptField("Two"))) as host:
        assert "enter next field" in host.text and "enter done" not in host.text
        await host.press("a", "enter")
        assert "enter done" in host.text
        await host.press("b", "enter")
        assert host.results == [("a", "b")]


async def test_a_found_plan_is_offered_and_can_be_queued():
    session = FakeSession()
    session.summaries, session.found = [], [FoundPlan("specs/003-export/tasks.md", "spec-kit", 2, 9)]
    session.obstacle = "PLAN-003 still has workers."
    async with showing(lambda: PlanPicker(EN, session, running="PLAN-003")) as host:
        assert "2/9" in host.line_with("specs/003-export/tasks.md")
        await host.press("enter")
        assert "Not while PLAN-003 is under way" in host.text and "still has workers" not in host.text
        await host.press("n", "enter")
        assert session.queued == [PLAN] and host.results == [None]


async def test_the_editor_is_given_the_file_with_no_shell(tmp_path, monkeypatch):
    file = tmp_path / "a $b; c.md"
    session = FakeSession(root=tmp_path)
    session.read = lambda _: file.read_text(encoding="utf-8")
    file.write_text("before", encoding="utf-8")
    async with showing(lambda: TicketView(EN, session, replace(TICKET, path=file.name))) as host:
        monkeypatch.setattr(host, "suspend", nullcontext)
        monkeypatch.setenv("VISUAL", "no-such-editor")
        await host.press("e")
        assert "no-such-editor" in host.text
        script = "import sys, pathlib; pathlib.Path(sys.argv[1]).write_text('after')"
        monkeypatch.setenv("VISUAL", join_command([sys.executable, "-c", script]))
        await host.press("e")
        assert "after" in host.text


async def test_the_timeline_tells_its_bars_apart_without_colour(monkeypatch):
    monkeypatch.setattr("time.time", lambda: NOW)
    async with showing(lambda: Timeline(EN, snapshot())) as host:
        assert "T0041 → T0042 → T0044" in host.text and "Waiting for you 5m03" in host.text
        assert "■◆" in host.line_with("Export model") and "━▸" in host.line_with("Settings page")


async def test_the_timeline_and_the_editor_reach_the_last_of_2000_rows():
    rows = [row(n, f"T{n:04}", f"Step {n}", (n - 1,) if n > 1 else ()) for n in range(1, 2001)]
    jobs = {each.ticket: job(each.ticket, (each.number, each.number + 1)) for each in rows}
    base = with_rows(snapshot(), rows)
    base = replace(base, state=replace(base.state, jobs=jobs))
    async with showing() as host:
        for dialog in (Timeline(EN, base), TableEditor(EN, FakeSession(), base)):
            await host.open(dialog)
            await host.press("end")
            assert "Step 2000" in host.text
            await host.press("escape")


def hostile_dialogs(language):
    ticket = record("T0044", HOSTILE)
    rows = [row(1, "T0044", HOSTILE, None, needs_cell=HOSTILE, clues=(Clue(ClueKind.HINT, "T0044", HOSTILE),))]
    answered = log_entry(
        run_log.Answered, 1, ticket="T0044", question="Q-1", asked=HOSTILE, answer=HOSTILE, by=By.TOWER
    )
    base = with_rows(snapshot(log=(answered,)), rows, proposal=tuple(rows), unlisted=(ticket,))
    session = FakeSession(base)
    session.texts["T0044"] = session.diff_text = session.obstacle = HOSTILE
    session.summaries = [PlanSummary(record(PLAN, HOSTILE), 1, 2)]
    evidence = dict.fromkeys(Label, HOSTILE)
    question = decision("question", "asked", evidence=evidence)
    question = replace(question, options=(Option("A", Action.CHOOSE, HOSTILE), Option("B", Action.FREE_TEXT)))
    yield DecisionDialog(language, session, base, question), ("b", "enter")
    yield DecisionDialog(language, session, base, decision("A", "placeholder", evidence={})), ()
    yield DecisionDialog(language, session, base, decision("E", "port", evidence=evidence)), ("end",)
    yield TableEditor(language, session, base), ("enter",)
    yield TableEditor(language, session, base), ("d",)
    yield PlanPicker(language, session), ("enter",)
    yield DecisionList(language, base), ()
    yield DiffView(language, session, "T0044"), ()
    yield TicketView(language, session, ticket), ()
    yield RenewDialog(language, base, ticket), ()
    yield Timeline(language, base), ()
    yield ReviewScreen(language, session, base, print, print), ("down",)
    yield UndoDialog(language, base, "T0044"), ("a", "enter")


@pytest.mark.parametrize(("language", "size"), [(EN, (80, 24)), (ZH, (140, 40))])
async def test_markup_escapes_and_long_lines_stay_text_in_every_dialog(language, size):
    async with showing(size=size) as host:
        for dialog, keys in hostile_dialogs(language):
            await host.open(dialog)
            for pressed in ((), keys):
                await host.press(*pressed)
                assert "[bold red]甲" in host.text and "\x1b" not in host.text and "\x07" not in host.text
                assert "esc" in host.text and {cell_len(line) for line in host.lines} == {size[0]}
            while len(host.screen_stack) > 1:
                await host.pop_screen()
