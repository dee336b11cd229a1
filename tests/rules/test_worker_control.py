from tests.rules.rig import Rig, chain
from tower_tui.model import effects
from tower_tui.model import events as ev


def test_kill_ends_the_worker_even_when_stopped_and_nothing_is_repaired():
    rig = Rig(*chain(), repairs=2)
    rig.send(ev.Stop(), ev.Kill("T0001"))
    rig.send(ev.Resume())
    assert (rig.open, rig.launched, rig.counters.streak) == (["killed killed"], ["T0001"], ())
    rig.answer("killed", "A", "Try the other way")
    assert rig.launched == ["T0001", "T0001"]


def test_skip_abandons_a_running_row_only_once_its_worker_is_gone():
    rig = Rig(*chain())
    rig.slow = (effects.CloseWorker,)
    rig.send(ev.Skip("T0001"))
    assert rig.status("T0001") == "PENDING"
    rig.succeed(effects.CloseWorker)
    rig.crash("T0001")
    assert (rig.status("T0001"), rig.launched, rig.open) == ("ABANDONED", ["T0001", "T0002"], [])


def test_skip_abandons_a_row_that_has_not_run_and_is_no_alarm():
    rig = Rig(*chain(), repairs=1)
    rig.send(ev.Skip("T0002"))
    rig.finish("T0001")
    assert (rig.status("T0002"), rig.told("changed"), rig.state.run.complete) == ("ABANDONED", [], True)


def test_what_cannot_be_done_is_refused():
    rig = Rig(*chain())
    rig.finish("T0001")
    rig.send(ev.Kill("T0001"), ev.Tell("T0001", "x"), ev.Skip("T0001"), ev.Skip("T0009"), ev.RenewTicket("T0002"))
    assert rig.told("refused", "reason") == ["not-running", "not-running", "already-final", "not-a-row", "under-way"]


def test_tell_reaches_the_running_attempt():
    rig = Rig(*chain())
    rig.send(ev.Tell("T0001", "Use tabs"))
    assert rig.effects(effects.TellWorker)[0].attempt == rig.state.jobs["T0001"].attempt.key
    assert rig.told("told", "accepted") == [True]


def test_a_renew_may_end_a_running_worker():
    rig = Rig(*chain())
    rig.send(ev.RenewTicket("T0001", "Use tabs", ends_worker=True))
    assert [type(each) for each in rig.done[-3:]] == [effects.CloseWorker, effects.Renew, effects.Launch]
    assert rig.effects(effects.Renew)[0].instructions == "Use tabs"


def test_skip_holds_whatever_the_worker_still_writes():
    rig = Rig(*chain())
    rig.write("T0001", status="FAILED")
    rig.send(ev.Skip("T0001"))
    assert (rig.status("T0001"), rig.launched, rig.open) == ("ABANDONED", ["T0001", "T0002"], [])
