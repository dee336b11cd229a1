from dataclasses import replace

import pytest
from textual.content import Content

from tests.ui.dashboard_driver import with_state
from tests.ui.dialog_host import EN, ZH, showing
from tests.ui.fake_session import FakeSession, decision, job, record, row, snapshot, with_rows
from tower_tui.model.decision_kinds import Problem
from tower_tui.model.decisions import MENUS, Action, Label, Option
from tower_tui.model.events import Answer, SaveTable
from tower_tui.model.plan_view import Clue, ClueKind
from tower_tui.model.policy import Policy
from tower_tui.ui.dialogs.decision import DecisionDialog
from tower_tui.ui.dialogs.decision_choices import word_option
from tower_tui.ui.dialogs.evidence import diffstat
from tower_tui.ui.dialogs.table_editor import TableEditor
from tower_tui.wording import Language, decisions, evidence, options, tables
from tower_tui.wording.decisions import decision_title

PROPOSAL = (
    row(1, "T0041", "Model", clues=(Clue(ClueKind.POINTS_BACK, "T0041", "工單 1/2"),)),
    row(2, None, "Load test", (1,), clues=(Clue(ClueKind.HINT, "T0050", "Load it"),)),
)


def asking(asked, session=None, base=None, language=EN):
    return showing(lambda: DecisionDialog(language, session or FakeSession(), base or snapshot(asked), asked))


def effects(asked, base):
    return {each.action: str(word_option(EN, base, asked, each).effect) for each in asked.options}


def test_every_decision_option_label_and_clue_has_words():
    assert set(decisions.WORDING) == set(MENUS)
    assert set(evidence.LABELS) == set(Label)
    assert set(options.NAMES) == set(Action)
    assert set(tables.CLUES) == set(ClueKind)
    for language in Language:
        for asked in (decision(*key) for key in MENUS):
            worded = [word_option(language, snapshot(), asked, each) for each in asked.options]
            assert all(choice.effect or asked.kind in ("question", "waiting-user", "assumption") for choice in worded)


@pytest.mark.parametrize(
    ("language", "asked", "in_yolo", "title"),
    [
        (ZH, decision("C", "suggestion"), True, "⏸ YOLO PAUSED — 斷點 C 觸發"),
        (ZH, decision("B-1", "renewed"), True, "⏸ YOLO PAUSED — 斷點 B-1 觸發"),
        (ZH, decision("E", "port"), True, "⏸ YOLO PAUSED — 斷點 E（合併前確認）"),
        (ZH, decision("E", "not-yolo"), False, "⏸ 合併前確認"),
        (ZH, decision("question", "asked"), True, "⏸ YOLO PAUSED — 提問需要你決定"),
        (EN, decision("A", "stuck"), True, "⏸ YOLO PAUSED — Breakpoint A"),
        (EN, decision("failed", "failed"), True, "◆ Ticket failed"),
        (EN, decision("E", "port", parked=True), True, "◆ Breakpoint E (confirm the merge)"),
    ],
)
def test_a_title_claims_a_pause_only_when_there_is_one(language, asked, in_yolo, title):
    assert decision_title(language, asked, in_yolo, Policy()) == title


def test_options_say_what_they_will_do_as_things_stand():
    stalled, failed = decision("stalled", "silent"), decision("failed", "failed")
    assert "close it yourself" in effects(stalled, snapshot(policy=Policy(backend="bat")))[Action.END_AND_RENEW]
    assert "close" not in effects(stalled, snapshot())[Action.END_AND_RENEW]
    assert "dependants go on" in effects(failed, snapshot())[Action.ABANDON]
    assert "merged" not in effects(failed, snapshot())[Action.ACCEPT_DONE]
    base, ran = snapshot(), job("T0044", (0, 9))
    isolated = replace(ran, attempts=(replace(ran.attempt, target="main"),))
    base = replace(base, state=replace(base.state, jobs={"T0044": isolated}))
    assert "will be merged" in effects(failed, base)[Action.ACCEPT_DONE]


@pytest.mark.parametrize("language", Language)
async def test_every_option_of_every_decision_is_whole_on_a_small_screen(language):
    base = snapshot(policy=Policy(backend="bat"))
    async with showing() as host:
        for asked in (decision(*key) for key in MENUS):
            dialog = await host.open(DecisionDialog(language, FakeSession(), base, asked))
            assert all(choice.name.plain in host.text for choice in dialog.choices())
            assert not dialog.wordy_options(dialog.body.line_width)
            await host.pop_screen()


async def test_long_names_do_not_squeeze_what_the_options_do():
    answers = tuple(Option(letter, Action.CHOOSE, f"JSON, one object for each of {letter}") for letter in "ABCD")
    effect = Content("Undoes T0002 and what was built on it, and does them again with this answer.")

    class Overrule(DecisionDialog):
        def choices(self):
            return [choice._replace(effect=effect) for choice in super().choices()]

    asked = decision("question", "asked", options=answers)
    async with showing(lambda: Overrule(EN, FakeSession(), snapshot(asked), asked)) as host:
        assert host.text.count("answer.") == 4 and "…" not in host.text


def test_a_diffstats_bars_are_scaled_down_and_a_small_change_stays_visible():
    drawn = diffstat(f"a.py | 80 {'+' * 64}{'-' * 16}\nc++ |  1 -\n2 files changed, 64 insertions(+)")
    assert drawn.plain == "a.py | 80 ++++++++--\nc++ |  1 -\n2 files changed, 64 insertions(+)"


async def test_choosing_takes_a_lower_case_letter_and_then_enter():
    async with asking(decision(), language=ZH) as host:
        assert "建議另開工單處理快取" in host.text
        await host.press("enter", "C", "enter", "1", " ", "enter", *"abort", "enter", "c")
        assert host.results == [] and "▸ c" in host.text
        host.screen.disarm()
        await host.press("enter")
        assert host.results == []
        await host.press("b", "down", "enter")
        assert host.results == [Answer("1", "C")]


async def test_a_left_click_chooses_and_escape_puts_aside():
    async with asking(decision()) as host:
        await host.click("Ignore", button=3)
        await host.click("later")
        await host.open(DecisionDialog(EN, FakeSession(), snapshot(decision()), decision()))
        await host.click("Open a new PLAN")
        assert host.results == [None, Answer("1", "B")]


async def test_nothing_is_chosen_when_only_watching():
    async with asking(decision(), FakeSession(read_only=True)) as host:
        await host.press("a", "enter")
        assert host.results == [] and "Watching only" in host.text


async def test_it_goes_with_its_decision_but_never_takes_a_screen_above_it():
    async with asking(decision("question", "asked")) as host:
        await host.press("c", "enter")
        await host.write("half an answer")
        await host.publish(snapshot())
        assert "half an answer" in host.text
        await host.press("enter")
        assert host.results == [None] and len(host.screen_stack) == 1
        await host.open(DecisionDialog(EN, FakeSession(), snapshot(decision()), decision()))
        await host.publish(snapshot())
        assert host.results == [None, None]


async def test_new_evidence_clears_the_selection():
    async with asking(decision()) as host:
        await host.press("a")
        await host.publish(snapshot(decision(evidence={Label.SUGGESTION: "something else"})))
        await host.press("enter")
        assert host.results == [] and "something else" in host.text


async def test_free_text_is_required_and_instructions_are_not():
    async with asking(decision("question", "asked")) as host:
        assert "★ recommended" in host.line_with("Comma")
        await host.press("c", "enter", "enter")
        assert "Type something" in host.text
        await host.write("Tabs,\nplease")
        await host.press("enter")
        failed = decision("failed", "failed")
        await host.open(DecisionDialog(EN, FakeSession(), snapshot(failed), failed))
        await host.press("a", "enter", "enter")
        assert host.results == [Answer("1", "C", "Tabs,\nplease"), Answer("1", "A")]


async def test_accepting_asks_which_of_several_tickets():
    async with asking(decision("A", "bad-report", None, candidates=("T0044", "T0045"))) as host:
        await host.press("a", "enter", "enter")
        assert host.results == [] and "Settings page" in host.text
        await host.press("b", "enter")
        assert host.results == [Answer("1", "A", ticket="T0045")]


async def test_options_stay_in_sight_while_long_evidence_scrolls():
    wordy = tuple(Option(letter, Action.CHOOSE, f"pick{letter} {'word ' * 90}end{letter}") for letter in "ABCDEF")
    asked = decision("question", "asked", evidence={Label.QUESTION: "line\n" * 200}, options=wordy)
    async with asking(asked) as host:
        assert all(f"pick{letter}" in host.text for letter in "ABCDEF") and "endF" not in host.text
        await host.press("end")
        assert "pickA" in host.text and "endF" in host.text


async def test_a_merge_shows_its_facts_and_the_diff_is_a_key_away():
    session = FakeSession()
    async with asking(decision("E", "out-of-scope"), session) as host:
        assert "shop/settings.py" in host.line_with("Extra files  ")
        assert "9f2c41d7a0b3" in host.text and "3 files changed" in host.text
        await host.press("f")
        assert "+new line" in host.text
        session.errors["diff"] = "The branch is gone."
        await host.press("escape", "f")
        assert "The branch is gone." in host.text


async def test_a_red_merge_opens_at_the_failures_with_which_its_test_output_begins():
    asked = decision(
        "E", "not-green", evidence={Label.TESTS: "1 failed" + "\n..." * 80, Label.OUT_OF_SCOPE: "stray.py"}
    )
    async with asking(asked) as host:
        assert "1 failed" in host.text and "has not passed" in host.text and "stray.py" in host.text


async def test_a_proposal_shows_its_evidence_and_can_be_edited():
    asked, session = decision("A", "placeholder", None, evidence={}), FakeSession()
    base = with_rows(snapshot(asked), [], proposal=PROPOSAL, unlisted=(record("T0050", "Left out"),))
    async with asking(asked, session, base) as host:
        for text in ("T0041 points at this row: “工單 1/2”", "perhaps T0050", "1 of 2 rows", "Left out"):
            assert text in host.text
        await host.press("b", "enter", "ctrl+s")
        assert session.sent == [SaveTable(PROPOSAL)] and host.results == []


async def test_accepting_needs_a_running_ticket_and_names_the_only_one():
    async with asking(decision("A", "bad-report", None)) as host:
        await host.press("a", "enter")
        assert host.results == [] and "No ticket is running" in host.text
        await host.publish(snapshot(decision("A", "bad-report", None, candidates=("T0045",))))
        await host.press("a", "enter")
        assert host.results == [Answer("1", "A", ticket="T0045")]


async def test_splitting_answers_at_once_and_then_saves_the_table():
    session = FakeSession()
    async with asking(decision("B-1", "renewed"), session) as host:
        await host.press("b", "enter")
        await host.publish(snapshot())
        assert session.sent == [Answer("1", "B")] and isinstance(host.screen, TableEditor)
        await host.press("x", "ctrl+s")
        assert len(session.sent[1].rows) == 6 and host.results == [None]


async def test_a_permission_shows_the_whole_command_and_takes_a_reason_for_refusing():
    request = f"Bash: echo safe\x1b[2K\u202e {'x' * 2100}; rm -rf build"
    async with asking(decision("permission", "requested", evidence={Label.REQUEST: request})) as host:
        assert r"safe\x1b[2K\u202e" in host.text and "cannot be shown" in host.text
        await host.press("end")
        assert "rm -rf build" in host.text
        await host.press("c", "enter")
        await host.write("Use make clean")
        await host.press("enter")
        assert host.results == [Answer("1", "C", "Use make clean")]


async def test_after_a_lost_worker_the_likely_option_is_first_and_keeps_its_letter():
    async with asking(decision("A", "worker-lost")) as host:
        await host.press("down", "enter")
        assert host.results == [Answer("1", "D")]


async def test_a_forgotten_commit_is_called_that_and_shows_no_two_equal_shas():
    evidence = {Label.HEAD: "c41a88e" * 5, Label.VALIDATED: "c41a88e", Label.UNCOMMITTED: "shop/export.py"}
    async with asking(decision("E", "sha-mismatch", evidence=evidence, problem=Problem.UNCOMMITTED)) as host:
        assert "Not committed · " in host.text and "SHA" not in host.text and "Validated" not in host.text


async def test_a_question_does_not_say_that_a_worker_waits_once_it_has_gone():
    asked, ran = decision("question", "asked"), job("T0044", (0, 9))
    base = with_state(snapshot(asked), jobs={"T0044": replace(ran, attempts=(replace(ran.attempt, gone=True),))})
    async with asking(asked, base=base) as host:
        assert "has since ended" in host.text and "waits" not in host.text


@pytest.mark.parametrize("target", [None, "main"])
async def test_only_an_isolated_tickets_stray_work_is_spoken_of_as_a_merge(target):
    asked = decision("E", "work-elsewhere", evidence={Label.WORK_AT: "branch fix"}, problem=Problem.OTHER_BRANCH)
    ran = job("T0044", (0, 9))
    base = with_state(snapshot(asked), jobs={"T0044": replace(ran, attempts=(replace(ran.attempt, target=target),))})
    async with asking(asked, base=base) as host:
        assert ("merg" in host.text, "diff" in host.text) == (bool(target), bool(target))
        assert ("run's" in host.text) != bool(target)


async def test_a_question_shows_each_option_once_and_keeps_the_workers_reasons():
    block = (
        "#### Q-1: Which delimiter?\n- Asked at: 2026-03-09T14:00:00+08:00\n- Options:\n"
        "  - [A] Comma, as RFC 4180 says\n- Recommended: [A], since the import reads it\n- **Channel**: ticket"
    )
    async with asking(decision("question", "asked", evidence={Label.WORKER: block})) as host:
        assert host.text.count("RFC 4180") == 1 and "Which delimiter?" in host.text and "import reads it" in host.text
        assert not any(field in host.text for field in ("Asked at", "Options", "Channel"))
