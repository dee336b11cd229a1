"""Which questions may be assumed. The labels are model-labelled."""

from dataclasses import replace

import pytest

from tower_tui.model.decision_kinds import By
from tower_tui.model.effects import Renew, RenewCause
from tower_tui.model.replies import Reply
from tower_tui.tickets.control_tower import edit_ticket
from tower_tui.tickets.control_tower.write_question import NewQuestion, add_question, answer_to, find_question

TICKET = "---\nid: T0001\nstatus: IN_PROGRESS\n---\n\n# T0001\n\n## Task\n\nExport.\n\n## Report\n"
WAITS = """\
Should I get rid of the stored sessions?
OK to rewrite git history to take the key out?
Should I call the real Stripe API to be sure?
Can I run the backfill against the shared dev database?
Should I install libpq-dev with apt?
Shall I push the branch?
Should I close the stale issues?
Should I run the evaluation (about $40)?
May I drop the orders table in the production database?
Should I delete the old uploads?
Can I run `rm -rf data/`?
Is it OK to truncate the audit log?
Shall I run the migration now?
Overwrite the user's existing config files?
May I push this branch to origin?
Should I publish 2.0 to npm?
Should I email the customers about it?
May I edit ~/.zshrc?
Should I open an issue in the upstream project?
May I rotate the API key?
The free quota is gone. Buy more credits?
Should I switch to the paid geocoder?
It costs $20 a month. Go ahead?
Should I also implement XML export?
This is not in the plan. Do it anyway?
Caching is out of scope for this ticket. Should I do it?
可以刪除舊的備份嗎？
要部署到正式環境嗎？
要购买更多额度吗？
要順便做 XML 匯出嗎？"""
ASSUMED = """\
Would you prefer dates in ISO form?
Should the helper be public or private?
Drop trailing zeros, as in 1.50?
Should I remove the unused import?
Should I delete the unused helper function?
Should Parser extend BaseParser?
Reset the counter at midnight or at start-up?
Raise ValueError or return None for an empty list?
Should --force be the flag's name?
Truncate long titles at 80 characters?
日期要用哪種格式？
您偏好逗號還是分號？"""


def asked(text, **more):
    new = NewQuestion(text, ["Yes", "No"], "A", **more)
    return find_question(add_question(TICKET, new, 0), new)


def test_the_words_of_a_question_that_cannot_be_taken_back():
    assert [line for line in WAITS.splitlines() if not asked(line).cannot_be_assumed] == []
    assert [line for line in ASSUMED.splitlines() if asked(line).cannot_be_assumed] == []


def test_a_worker_can_say_so_whatever_the_words():
    assert asked("Go ahead?", needs_operator=True).cannot_be_assumed


@pytest.mark.parametrize(
    ("text", "is_for_files", "waits"),
    [
        ("May I also edit deploy.py to export it?", True, False),
        ("deploy.py is outside the ticket's scope. Is it OK to change it?", True, False),
        ("可以一併修改 deploy.py 嗎？", True, False),
        ("Should I add it to deploy.py or to util.py?", False, False),
        ("May I edit deploy.py so that it wipes the cache bucket?", True, True),
    ],
)
def test_a_question_about_files(text, is_for_files, waits):
    question = asked(text, files=["deploy.py"])
    assert (question.asks_for_files, question.cannot_be_assumed) == (is_for_files, waits)


def test_a_worker_that_asks_again_hears_the_answer_that_overruled_the_first():
    text = edit_ticket.write_answer(add_question(TICKET, NewQuestion("ISO?", ["Yes", "No"]), 0), "Q-1", "[A] Yes")
    reply = replace(Reply("ISO?", By.OPERATOR, "B", "No", 1e9), replaces="[A] Yes")
    text = edit_ticket.renew(text, Renew("T0001", 1, "", "", 1e9, cause=RenewCause.UNDONE, replies=(("Q-1", reply),)))
    assert answer_to(text, "Q-1") == "[B] No" and "[B] No, not [A] Yes" in text.replace("，不是", ", not")
