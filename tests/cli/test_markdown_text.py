import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tower_tui.cli.markdown_text import cell, fenced, inline

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\*_[]()<>|&~#!:` a1中", "&amp;", "http://x", "<b>", "\n", "~~"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)
seeded = settings(derandomize=True, max_examples=400, deadline=None, database=None)


@pytest.mark.parametrize(
    "text", ["parse_size", "a * b < c & d", "C:\\Users\\me", "[P] fix #12 | more", "about ~5 s", "call `a_*b*`"]
)
def test_text_that_is_no_markup_is_left_as_it_is(text):
    assert inline(text) == text


@seeded
@given(TEXTS)
def test_a_cell_shows_its_text_and_nothing_but_code_spans_takes_effect(text):
    tokens = PARSER.parse(f"| A | B |\n|---|---|\n| {cell(text)} | end |")
    *_, own, last = (token.children for token in tokens if token.type == "inline")
    assert last[0].content == "end" and {part.type for part in own} <= {"text", "code_inline"}
    if "`" not in text:
        assert "".join(part.content for part in own) == " ".join(text.split())


def test_a_fence_is_longer_than_any_in_its_text():
    text = "a\n```\n````\n# b"
    [block] = PARSER.parse("\n".join(fenced(text)))
    assert block.content == f"{text}\n"
