"""A message is translated as a phrase, and what it quotes is never touched."""

import json
import pickle

from tower_tui.engine.storage import codec
from tower_tui.errors import TowerError
from tower_tui.model.decisions import Evidence, Label
from tower_tui.wording import Language, joined
from tower_tui.wording.messages import about_git, about_workers

QUOTED = 'relation "users" does not exist; exit code 3 {x}'


def test_a_workers_words_are_left_as_they_are_beside_the_towers():
    message = joined([about_workers.EXIT_CODE(code=1), QUOTED], "\n")
    assert message == f"exit code 1\n{QUOTED}"
    assert Language.ZH.explain(message) == f"結束代碼 1\n{QUOTED}"
    assert Language.ZH.explain(QUOTED) == QUOTED


def test_an_error_keeps_its_message_when_another_quotes_it():
    cause = TowerError(about_git.NO_BRANCH(branch=QUOTED))
    chinese = Language.ZH.explain(about_workers.DID_NOT_START(ticket="T0001", why=cause))
    assert chinese.startswith(f"T0001 的 Worker 沒有啟動：沒有 {QUOTED} 這個分支")


def test_a_message_keeps_both_languages_in_the_journal_and_on_the_way_to_a_screen():
    evidence = Evidence(Label.ERROR, about_workers.EXIT_CODE(code=2))
    stored = codec.decode(Evidence, json.loads(json.dumps(codec.encode(evidence))))
    for copy in (stored, pickle.loads(pickle.dumps(evidence))):
        assert (copy.text, Language.ZH.explain(copy.text)) == ("exit code 2", "結束代碼 2")
