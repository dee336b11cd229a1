"""The frontmatter of `_tower-state.md` in Control Tower 6: the next free IDs, and the items that await the operator.

Values are changed in place, by the parser's positions, so every other byte stays. A file with no such frontmatter, or
with one that cannot be parsed, has nothing to read and is left alone.
"""

import re
from functools import lru_cache

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from tower_tui.model.plan_view import UserItem
from tower_tui.tickets.markdown.escaping import timestamp

_FRONTMATTER = re.compile(r"\s*+---[ \t]*+[\r\n].*?(?<=[\r\n])(?=(?:---|\.\.\.)[ \t]*+(?![^\r\n]))", re.DOTALL)
_REST_OF_LINE = re.compile(r"[^\r\n]*+\r?\n?")
_ITEMS = "awaiting_user"


def user_items(text: str) -> dict[str, UserItem]:
    items = (
        UserItem(_text(item, "id").upper(), _text(item, "summary"), tuple(map(_text, _list(item, "options"))))
        for item in _list(_parsed(text), _ITEMS)
    )
    return {item.id: item for item in items if item.id}


def without_item(text: str, item_id: str, at: float) -> str:
    listed = _under(_parsed(text), _ITEMS)
    items = _list(listed)
    gone = next((item for item in items if _text(item, "id").upper() == item_id), None)
    if gone is None or not isinstance(listed, SequenceNode):
        return text
    if listed.flow_style:
        rest = ", ".join(text[item.start_mark.index : item.end_mark.index] for item in items if item is not gone)
        return _touched(_replaced(text, listed, f"[{rest}]"), at)
    head = text[: text.rfind("-", 0, gone.start_mark.index)].rstrip(" ")
    tail = _REST_OF_LINE.sub("", text[_last_character(gone) :], count=1)
    if len(items) == 1:  # a key with nothing under it would be null, which Control Tower's checker refuses
        head = re.sub(rf"(?<=[\r\n]){_ITEMS}:", f"{_ITEMS}: []", head)
    return _touched(head + tail, at)


def next_id(text: str, key: str) -> str:
    """Gives the entry of `next_ids` for `workorder`, `plan` or `decision`, or an empty text."""
    return _text(_under(_parsed(text), "next_ids"), key)


def with_next_id(text: str, key: str, value: str, at: float) -> str:
    """A key that the project does not keep is not added."""
    node = _under(_under(_parsed(text), "next_ids"), key)
    return _touched(_replaced(text, node, f'"{value}"'), at) if node and _text(node) else text


def _touched(text: str, at: float) -> str:
    node = _under(_parsed(text), "updated_at")
    return _replaced(text, node, f'"{timestamp(at)}"') if node and _text(node) else text


def _replaced(text: str, node: Node, source: str) -> str:
    return text[: node.start_mark.index] + source + text[node.end_mark.index :]


def _last_character(node: Node) -> int:
    """A block's own end lies past the comments and the indentation that follow it."""
    if isinstance(node, MappingNode | SequenceNode) and not node.flow_style:
        return _last_character(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])
    return int(node.end_mark.index) - 1


def _parsed(text: str) -> Node | None:
    head = _FRONTMATTER.match(text)
    return _compose(head[0]) if head else None


@lru_cache(maxsize=1)  # the history below it changes far more often
def _compose(source: str) -> Node | None:
    try:
        node: Node | None = yaml.compose(source, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    return node


def _under(node: Node | None, key: str) -> Node | None:
    pairs = node.value if isinstance(node, MappingNode) else ()
    return next((value for name, value in pairs if name.value == key), None)


def _text(node: Node | None, key: str | None = None) -> str:
    node = _under(node, key) if key else node
    return str(node.value).strip() if isinstance(node, ScalarNode) else ""


def _list(node: Node | None, key: str | None = None) -> list[Node]:
    node = _under(node, key) if key else node
    return list(node.value) if isinstance(node, SequenceNode) else []
