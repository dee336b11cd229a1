from tests.ui.dialog_host import EN, showing
from tests.ui.fake_session import FakeSession, record, row, snapshot, with_rows
from tower_tui.model.plan_view import Clue, ClueKind
from tower_tui.ui.dialogs.table_draft import Draft
from tower_tui.ui.dialogs.table_editor import TableEditor

ROWS = (
    row(1, "T0041", "Model"),
    row(2, "T0042", "Writer", (1,)),
    row(3, None, "T0099 Load test", (2,), clues=(Clue(ClueKind.HINT, "T0050", "Load"),)),
)


def editing(session=None, rows=ROWS):
    return showing(lambda: TableEditor(EN, session or FakeSession(), with_rows(snapshot(), rows)))


def outline(rows):
    return [(each.title, each.depends_on) for each in rows]


def test_dependencies_follow_rows_that_move_and_every_change_can_be_undone():
    draft = Draft(ROWS)
    draft.move(0, -1)
    assert not draft.edited
    draft.move(0, 1)
    assert outline(draft.rows) == [("T0042 Writer", (2,)), ("T0041 Model", ()), ("T0099 Load test", (1,))]
    draft.drop(0)
    assert outline(draft.rows) == [("T0041 Model", ()), ("T0099 Load test", ())]
    for _ in range(3):
        draft.undo()
    assert draft.rows == ROWS


def test_a_ticket_never_has_two_rows():
    draft = Draft(ROWS)
    draft.bind(2, record("T0041", "Model"))
    assert [(each.ticket, each.title) for each in draft.rows[::2]] == [(None, "Model"), ("T0041", "T0041 Load test")]


async def test_a_placeholder_is_offered_its_likely_ticket_first():
    async with editing() as host:
        assert "perhaps T0050" in host.text
        await host.press("enter", "enter", "+", "/")
        await host.write("tidy")
        await host.press("enter", "[", "ctrl+s")
        assert outline(host.results[0].rows)[2:] == [("T0051 Tidy up", ()), ("T0050 Load test", (2,))]


async def test_a_new_ticket_is_written_for_a_placeholder_and_an_error_loses_no_text():
    session = FakeSession()
    session.errors["write_ticket"] = "The disk is full."
    async with editing(session) as host:
        await host.press("n", "enter")
        await host.write("shop\\load test.py， tests/*.py,")
        await host.press("enter")
        await host.write("Use 10,000 orders.")
        await host.press("enter")
        assert "The disk is full." in host.text
        session.errors.clear()
        await host.press("enter", "ctrl+s")
        assert session.written == [("Load test", "Use 10,000 orders.", "shop/load test.py", "tests/*.py")]
        assert host.results[0].rows[2].ticket == "T0060"


async def test_a_cycle_is_shown_and_is_not_saved():
    async with editing() as host:
        await host.press("home", "d", "9", "enter")
        assert "from 1 to 3" in host.text
        await host.press("backspace", "2", "enter", "ctrl+s")
        assert "rows 1, 2 wait for each other" in host.text and host.results == []
        await host.press("down", "d", "backspace", "enter", "ctrl+s")
        assert [each.depends_on for each in host.results[0].rows] == [(2,), (), (2,)]


async def test_one_escape_loses_nothing_and_a_change_on_disk_is_announced():
    async with editing() as host:
        await host.press("x", "escape")
        assert "not saved" in host.text and host.results == []
        await host.publish(with_rows(snapshot(), ROWS[:1]))
        assert "changed in its file" in host.text
        await host.press("escape")
        assert host.results == [None]


async def test_an_empty_table_says_how_to_begin():
    async with editing(rows=()) as host:
        await host.press("enter", "d", "x", "]", "ctrl+s")
        assert "No rows yet" in host.text and "at least one row" in host.text
        await host.press("+", "enter", "ctrl+s")
        assert outline(host.results[0].rows) == [("T0041 Export model", ())]


async def test_nothing_is_changed_when_only_watching():
    async with editing(FakeSession(read_only=True)) as host:
        await host.press("x", "n", "enter", "ctrl+s")
        assert isinstance(host.screen, TableEditor) and "Load test" in host.text and host.results == []
