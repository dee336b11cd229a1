"""The manual's links lead somewhere, and it names everything that a script or a settings file can rely on."""

import re
from dataclasses import fields
from pathlib import Path

from markdown_it import MarkdownIt

from tower_tui.engine.settings import FORMS
from tower_tui.engine.storage.journal import all_facts
from tower_tui.model.decision_kinds import Problem
from tower_tui.model.decisions import TERMS

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"


def text_of(page):
    return page.read_text(encoding="utf-8")


def links(page):
    inline = (child for token in MarkdownIt().parse(text_of(page)) for child in token.children or ())
    targets = (each.attrs.get("href") or each.attrs.get("src") for each in inline)
    return [target for target in targets if target and "://" not in target]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", text_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


def code_words(text):
    return set(re.findall(r"`([^`\n]+)`", text))


def table_rows(page):
    """Gives the code words of each row's first cell, and those of its other cells."""
    rows = re.findall(r"(?m)^\|(.*?)\|(.*)", text_of(DOCS / page))
    return [(code_words(first), code_words(rest)) for first, rest in rows]


def is_in_a_row(rows, name, words):
    return any(name in first and rest.issuperset(words) for first, rest in rows)


def test_every_link_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *DOCS.glob("*.md")]
    assert [(page.name, link) for page in pages for link in links(page) if not leads_somewhere(page, link)] == []


def test_every_setting_is_listed():
    rows = table_rows("settings.md")
    assert [name for name in FORMS if not is_in_a_row(rows, name, ())] == []


def test_every_event_is_listed_with_its_keys():
    rows = table_rows("scripting.md")
    keys = {event: [field.name for field in fields(fact)] for event, fact in all_facts().items()}
    assert [event for event in keys if not is_in_a_row(rows, event, keys[event])] == []


def test_every_decision_and_problem_is_listed():
    rows = table_rows("scripting.md")
    assert [(kind, reason) for kind, reason in TERMS if not is_in_a_row(rows, kind, [reason])] == []
    assert set(Problem) <= code_words(text_of(DOCS / "scripting.md") + text_of(DOCS / "overnight.md"))
