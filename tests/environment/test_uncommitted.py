"""What the rehearsal says that workers will lack."""

from tests.repo.shop import write
from tower_tui.engine.executors.rehearser import Rehearser
from tower_tui.engine.settings import Settings


def test_copied_dependencies_are_not_named_and_a_new_folder_is_named_once(shop):
    shop.commit({"package.json": "{}", "src/old.py": ""})
    copied = [".venv/pyvenv.cfg", ".venv/bin/activate", "node_modules/tape/index.js"]
    loose = [f"src/{number:03}.py" for number in range(120)]
    write(shop.root, dict.fromkeys([*copied, *loose, "data/a/1", "data/b/2", "notes/one.txt"], ""))
    rehearser = Rehearser(shop.root, None, Settings(isolate=True), print)
    assert rehearser.uncommitted() == ("data", "notes/one.txt", *loose)
