import pytest

from tower_tui.model.policy import Policy
from tower_tui.rules.merge import scope
from tower_tui.rules.merge.scope import Declared, Touched, Undeclared
from tower_tui.rules.merge.scope import tests_among as among


def undeclared(changed, files, policy, by_worker=False):
    return scope.undeclared(Touched(changed), Declared(tuple(files)), policy, by_worker)


@pytest.mark.parametrize(
    "path",
    [".env", "web/.ENV.local", "tower-tui.toml", ".claude/settings.json", "../.github/workflows/ci.yml", "id_rsa"],
)
def test_a_protected_file_asks_unless_it_is_declared(path):
    assert undeclared([path], ["src/"], Policy(always_allowed=("*",))) == Undeclared((path,), (path,))
    assert undeclared([path], ["*"], Policy()).protected == (path,)
    assert undeclared([path], [], Policy(protected=())) == Undeclared((path,), ())
    assert undeclared([path], [path], Policy()).files == ((path,) if path.startswith("..") else ())


def test_a_ticket_that_states_no_files_has_no_extra_ones_where_a_list_is_only_a_guide():
    touched, flags = Touched(["a.py", "b.py", ".env"]), Policy(flags_extra_files=True)
    only_mentions = Declared(("a.py",), mentioned=("a.py",))
    for declared in (Declared(), only_mentions):
        assert scope.undeclared(touched, declared, flags) == Undeclared((".env",), (".env",))
    assert scope.undeclared(touched, Declared(("a.py",)), flags).files == ("b.py", ".env")
    assert scope.undeclared(touched, only_mentions, Policy()).files == ("b.py", ".env")


def test_a_glob_with_no_slash_matches_at_any_depth():
    policy = Policy(always_allowed=("*.lock", "docs/*.md"))
    changed = ["uv.lock", "web/yarn.lock", "docs/a.md", "web/docs/a.md"]
    assert undeclared(changed, ["src/"], policy) == Undeclared(("web/docs/a.md",), ())


def test_only_a_merge_worker_may_change_tickets_and_never_the_config():
    changed = ["_ct-workorders/T0002.md", "_ct-workorders/_tower-config.yaml"]
    assert undeclared(changed, ["*"], Policy()).protected == tuple(changed)
    assert undeclared(changed, ["*"], Policy(), by_worker=True).protected == (changed[1],)


def test_test_files_are_known_by_common_names():
    tests = ("tests/a.py", "src/test_a.py", "a_test.go", "a.spec.ts", "web/__tests__/a.js", "CartTests.cs")
    assert among([*tests, "src/latest.py", "contest/a.py", "src/attest.rs"]) == tests


def test_a_protected_file_that_a_task_only_mentions_is_not_declared():
    files = ("README.md", ".github/workflows/ci.yml")
    assert scope.undeclared(Touched(files), Declared(files, mentioned=files), Policy()).files == files[1:]


def test_only_protected_files_count_in_the_commits_on_the_way():
    found = scope.undeclared(Touched(["src/a.py"], [".env", "notes.txt"]), Declared(("src/",)), Policy())
    assert found == Undeclared((".env",), (".env",))


def test_a_private_key_asks_unless_the_ticket_states_a_key_file():
    files = ("src/settings.py", "certs/test.key")
    found = scope.undeclared(Touched(files, private_keys=files), Declared(files), Policy())
    assert found.protected == ("src/settings.py",)
