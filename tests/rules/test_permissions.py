import pytest

from tests.rules.rig import Rig, apart
from tower_tui.model import effects
from tower_tui.model.workers import PermissionRequest, Presence, Wait


def request(rig, name="T0001", number="1", like="Bash(curl:*)"):
    rig.see(name, permissions=(PermissionRequest(number, "Bash: curl x", like),), wait=Wait("permission", number))


def answers(rig):
    return [(each.request, each.allow, each.reason) for each in rig.effects(effects.AnswerPermission)]


@pytest.mark.parametrize(("letter", "answer"), [("A", ("1", True, "why")), ("C", ("1", False, "why"))])
def test_a_request_pauses_nothing_survives_a_restart_and_is_answered_once(letter, answer):
    rig = Rig(*apart(), parallel=2)
    request(rig)
    rig.see("T0001", Presence.UNKNOWN)
    rig.restart()
    request(rig)
    rig.finish("T0002")
    assert (rig.told("waiting"), rig.launched[-1], rig.told("withdrawn")) == (["T0001"], "T0003", [])
    rig.answer("permission", letter, "why")
    rig.send()
    assert (answers(rig), rig.open) == ([answer], [])


def test_allowing_the_like_covers_only_the_like():
    rig = Rig(*apart())
    request(rig)
    rig.answer("permission", "B")
    request(rig, number="2")
    request(rig, number="3", like="Bash(rm:*)")
    assert (answers(rig), rig.open) == ([("1", True, ""), ("2", True, "")], ["permission requested"])


def test_a_request_with_no_like_cannot_be_allowed_for_the_run():
    rig = Rig(*apart())
    request(rig, like="")
    assert [option.letter for option in rig.decision("permission").options] == ["A", "C"]


def test_unattended_it_is_refused_at_once():
    rig = Rig(*apart(), unattended=True)
    request(rig)
    assert (answers(rig), rig.open, rig.last.needs_person) == ([("1", False, "")], [], False)
    assert rig.told("permission_answered", "allowed") == [False]


def test_what_a_sandbox_refused_is_logged_once_and_shown():
    rig = Rig(*apart())
    rig.see("T0001", refused=("touch /etc/x",))
    rig.crash("T0001", refused=("touch /etc/x",))
    assert rig.told("sandbox_refused", "request") == ["touch /etc/x"] and "touch /etc/x" in rig.decision("A").text
