"""The shapes of formats 1 and 2 that their sample runs do not hold."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.stored.runs import install, sql
from tower_tui.engine.storage.journal import Journal
from tower_tui.errors import TowerError
from tower_tui.model import decision_kinds as kinds
from tower_tui.model import effects
from tower_tui.model.git_facts import Change
from tower_tui.model.merge_log import Merged

REPLY = {"is": "Reply", "asked": "Which?", "by": "tower", "letter": "A", "text": "csv", "at": 5}


@pytest.fixture(autouse=True)
def stored(office):
    install(office, "format-1")


def upgraded(office, **parts):
    for part, value in parts.items():
        sql(office, "REPLACE INTO state VALUES ('PLAN-001', ?, ?)", part.replace("_", " "), json.dumps(value))
    with Journal.for_writing(office.journal) as journal:
        return journal.current()


def test_an_open_decision_gets_what_its_answer_needs(office):
    def decision(kind, reason, topic, **shown):
        evidence = [{"label": label.replace("_", " "), "text": text} for label, text in shown.items()]
        known = {"id": "1", "ticket": "T0001", "options": [], "raised": 1, "evidence": evidence}
        return {"kind": kind, "reason": reason, "topic": topic, **known}

    expected = {
        kinds.AboutQuestion("Q-2", "Which?"): decision("question", "asked", "Q-2", question="Which?", worker="…"),
        kinds.AboutPermission("7", "curl x", "curl *"): decision(
            "permission", "requested", "7", request="curl x", the_like="curl *"
        ),
        kinds.AboutSuggestions(("Cache it",)): decision("C", "suggestion", "1", suggestion="Cache it"),
        kinds.AboutProposal("abc"): decision("A", "placeholder", "2:abc"),
        kinds.AboutUserItem("U-3"): decision("waiting-user", "pending", "U-3"),
        kinds.AboutBranch("main"): decision("target", "not-green", "main"),
        kinds.AboutMissingMerge(): decision("E", "sha-mismatch", "no-result"),
        None: decision("E", "not-green", ""),
    }
    assert [each.about for each in upgraded(office, decisions=list(expected.values())).decisions] == list(expected)


def test_effects_that_were_stored_as_text_say_what_happened(office):
    order = {"target": "main", "mode": "port", "base": "b", "head": "h", "scope": [], "origin": "o", "at": 1}
    renew = {"count": 1, "facts": "甲", "instructions": "乙", "at": 1, "answers": [["Q-1", "[A] csv——…"]]}
    old = [
        {"is": "WriteAnswer", "ticket": "T0001", "label": "Q-1", "line": "[A] csv——…"},
        {"is": "Renew", "ticket": "T0001", **renew},
        {"is": "SetStatus", "ticket": "T0001", "status": None, "note": "決策 #4（B-1）：Renew 次數已達上限。 拆兩張"},
        {
            "is": "SetStatus",
            "ticket": "T0001",
            "status": "ABANDONED",
            "note": "合併工單 T0009 已放棄；分支保留，未合併。",
        },
        {"is": "FoldHistory", "began": 1, "summary": "… — PLAN-001 完成：派發 2"},
        {"is": "OrderMerge", "ticket": "T0001", "merge_ticket": "T0009", "instructions": "小心", **order},
    ]
    tasks = [{"id": number, "effect": effect} for number, effect in enumerate(old)]
    state = upgraded(office, tasks=tasks, job_T0001={"ticket": "T0001", "replies": {"Q-1": REPLY}})
    answer, renewal, split, abandoned, fold, ordered = (each.effect for each in state.outbox)
    assert answer.reply.choice == "[A] csv" and renewal.replies == (("Q-1", answer.reply),)
    assert split == effects.SetStatus("T0001", None, why=effects.Note.SPLIT, decision=("4", "B-1"), detail="拆兩張")
    assert (abandoned.why, abandoned.detail) == ("merge-abandoned", "T0009")
    assert fold.complete and ordered.why.instructions == "小心"


def test_a_merge_of_the_first_release_can_be_shown_and_undone(office):
    [(run,)] = sql(office, "SELECT max(run) FROM log")
    merged = {"ticket": "T0001", "commit": "c0de", "target": "main", "by": "tower"}
    sql(office, "INSERT INTO log VALUES ('PLAN-001', ?, 1, 'merged', ?, NULL)", run, json.dumps(merged))
    landed = {"ticket": "T0001", "merge": {"is": "Merge", "target": "main", "stage": "tidied", "base": "ba5e"}}
    again = {
        "ticket": "T0002",
        "merge": {"is": "Merge", "target": "main", "merge_ticket": "T0009", "instructions": "小心"},
    }
    state = upgraded(office, job_T0001=landed, job_T0002=again)
    assert state.targets.changes == (Change("T0001", "main", "ba5e", "c0de"),)
    assert state.jobs["T0002"].merge.why_again.instructions == "小心"
    with Journal.for_reading(office.journal) as journal:
        assert [each.fact.base for each in journal.log(state) if isinstance(each.fact, Merged)] == ["ba5e"]


@pytest.mark.parametrize(
    ("mode", "by", "verified"), [("clean", "tower", True), ("clean", "operator", None), ("mechanical", "tower", None)]
)
def test_a_merge_of_the_first_release_is_called_tested_only_if_it_must_have_been(office, mode, by, verified):
    [(run,)] = sql(office, "SELECT max(run) FROM log")
    merged = {"ticket": "T0001", "commit": "c0de", "target": "main", "by": by}
    sql(office, "INSERT INTO log VALUES ('PLAN-001', ?, 1, 'merged', ?, NULL)", run, json.dumps(merged))
    merge = {"is": "Merge", "target": "main", "stage": "tidied", "base": "ba5e", "mode": mode}
    state = upgraded(office, job_T0001={"ticket": "T0001", "merge": merge})
    with Journal.for_reading(office.journal) as journal:
        assert [each.fact.verified for each in journal.log(state) if isinstance(each.fact, Merged)] == [verified]


def test_an_upgrade_that_fails_changes_nothing(office):
    with pytest.raises(TowerError, match="damaged"):
        upgraded(office, tasks=[{"id": 1, "effect": {"is": "AddRow", "title": "?"}}])
    with closing(sqlite3.connect(office.journal)) as journal:
        assert journal.execute("PRAGMA user_version").fetchone() == (1,)
