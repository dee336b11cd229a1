from tower_tui.system import env_files
from tower_tui.system.checkouts import checkout_of, common_dir_of, top_of


def repository(top):
    (top / ".git").mkdir(parents=True)
    (top / ".git" / "HEAD").write_text("ref: refs/heads/main\n")
    return top


def test_a_checkout_is_found_from_its_top_and_from_a_folder_that_is_yet_to_be_made(tmp_path):
    top = repository(tmp_path / "shop")
    assert checkout_of(top) == checkout_of(top / "web" / "cart") == (top, top / ".git")
    assert common_dir_of(top / ".git") == top / ".git"


def test_a_linked_worktree_leads_to_its_own_git_folder_and_to_the_common_one(tmp_path):
    entry, tree = repository(tmp_path / "shop") / ".git" / "worktrees" / "T0001", tmp_path / "T0001"
    entry.mkdir(parents=True)
    (entry / "commondir").write_text("../..\n")
    tree.mkdir()
    (tree / ".git").write_bytes(b"gitdir: ../shop/.git/worktrees/T0001\r\n")
    found = checkout_of(tree / "web")
    assert top_of(tree / "web") == tree
    assert found.git_dir.resolve() == entry.resolve()
    assert common_dir_of(found.git_dir).resolve() == (tmp_path / "shop" / ".git").resolve()


def test_an_env_file_in_an_inner_repository_is_known_to_the_towers_other_processes(tmp_path, monkeypatch):
    top, learnt = repository(tmp_path / "shop"), []
    (repository(top / "service") / ".env").touch()
    monkeypatch.setattr(env_files.secrets, "learn_variables", lambda variables: None)
    monkeypatch.setattr(env_files.secrets, "learn_env_file", learnt.append)
    env_files.note_copied(top, "service/.env")
    learnt.clear()
    env_files.learn_secrets(top)
    assert learnt == [top / "service" / ".env"]
