import pytest

from tests.repo.shop import TICKET_FILE, python, read, write
from tower_tui.model.git_facts import Landed, Outdated, Refused

TICKETS = ("T0001", "T0002", "T0003", "T0004")
TESTS = "import glob, sys; open(sys.argv[1], 'a').write('.'); sys.exit(bool(glob.glob('broken*')))"


def prove(shop, runs, **files):
    for ticket in TICKETS:
        shop.work(files.get(ticket), ticket)
    return shop.integration(python(TESTS, runs)).build_batch([shop.merge_of(ticket) for ticket in TICKETS])


def land(shop, batch):
    *earlier, last = batch.proved
    return shop.land(last.candidate, last.ticket, tuple(earlier))


def test_one_run_proves_them_all_and_they_land_whole_or_not_at_all(shop, tmp_path):
    batch, base = prove(shop, tmp_path / "runs"), shop.tip()
    assert read(tmp_path / "runs") == "." and [each.candidate.changed for each in batch.proved][1] == ("T0002.txt",)
    write(shop.root, {"T0003.txt": "mine"})
    assert land(shop, batch) == Refused(("T0003.txt",)) and shop.tip() == base
    (shop.root / "T0003.txt").unlink()
    assert land(shop, batch) == Landed(shop.tip()) == land(shop, batch)
    subjects = shop.git("log", "--first-parent", "--reverse", "--format=%s", f"{base}..").splitlines()
    assert subjects == [f"merge(ct): {ticket} 購物車" for ticket in TICKETS]


@pytest.mark.parametrize("index", [0, 2, 3])
def test_bisecting_finds_the_first_that_fails_and_proves_those_before_it(shop, tmp_path, index):
    batch = prove(shop, tmp_path / "runs", **{TICKETS[index]: {"broken.txt": ""}})
    assert tuple(each.ticket for each in batch.proved) == TICKETS[:index] and batch.suspects == (TICKETS[index],)
    assert all(each.candidate.verified for each in batch.proved) and len(read(tmp_path / "runs")) <= 3


def test_one_that_conflicts_with_another_is_left_out_and_a_moved_branch_outdates_the_rest(shop, tmp_path):
    batch = prove(shop, tmp_path / "runs", T0001={"app.txt": "a"}, T0002={"app.txt": "b"})
    assert (len(batch.proved), batch.suspects) == (3, ("T0002",))
    shop.commit({TICKET_FILE: "DONE\n"})
    shop.work({"late.txt": ""})
    assert land(shop, batch) == Outdated()
