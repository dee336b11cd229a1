"""Sets Markdown as lines of text. Textual's own viewer makes a widget of each block: too slow for a long ticket."""

from collections.abc import Iterable, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token
from textual.content import Content

from tower_tui.ui.text.layout import BLANK, GAP, STRONG, columns, hang, heading, wrap
from tower_tui.ui.text.sanitise import clean, plain
from tower_tui.ui.themes import FAINT, MUTED

_INLINE_STYLES = {"strong": "bold", "em": "italic", "s": "strike", "link": "underline"}
_CODE = "$text-accent"
_BAR = Content.styled("▎ ", FAINT)
_NARROWEST = 12  # however deep a block is nested


class MarkdownLines:
    """`lines` is the result."""

    def __init__(self, text: str, width: int) -> None:
        self.lines: list[Content] = []
        self._width = width
        self._leads: list[tuple[Content, Content]] = []  # what each open block puts before its next line, and the rest
        self._spaced = True
        text = clean(text)
        # With HTML off, `<ID>` and comments stay as text.
        tokens = iter(MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).parse(text))
        for token in tokens:
            if token.type == "table_open":
                self._table(_table_cells(tokens))
            elif token.type == "heading_open":
                self._heading(token, _inline(next(tokens)))
            else:
                self._block(token)

    @property
    def _room(self) -> int:
        return max(self._width - sum(rest.cell_length for _, rest in self._leads), _NARROWEST)

    def _put(self, lines: Iterable[Content]) -> None:
        for line in lines:
            self.lines.append(Content.assemble(*(lead for lead, _ in self._leads), line) if self._leads else line)
            self._leads = [(rest, rest) for _, rest in self._leads]
            self._spaced = not line

    def _space(self) -> None:
        if not self._spaced and not self._leads:
            self._put([BLANK])

    def _heading(self, token: Token, title: Content) -> None:
        self._space()
        if token.tag == "h2" and title.cell_length < self._room:
            self._put([heading(title.plain, self._room)])
        else:
            self._put(wrap(title.stylize_before(STRONG), self._room))
        self._spaced = token.tag != "h1"

    def _block(self, token: Token) -> None:
        if token.nesting >= 0 and token.level == 0:
            self._space()
        match token.type:
            case "inline":
                self._put(wrap(_inline(token), self._room))
            case "fence" | "code_block":
                self._put(hang(_BAR, plain(token.content.rstrip("\n"), _CODE), self._room, _BAR))
            case "hr":
                self._put([Content.styled("─" * self._room, FAINT)])
            case "list_item_open":
                bullet = Content.styled(f"{token.info}. " if token.info else "• ", MUTED)
                self._leads.append((bullet, Content.blank(bullet.cell_length)))
            case "blockquote_open":
                self._leads.append((_BAR, _BAR))
            case "list_item_close" | "blockquote_close":
                self._leads.pop()

    def _table(self, rows: Sequence[Sequence[Content]]) -> None:
        self._space()
        widths = [max(2, *(each.cell_length for each in column)) for column in zip(*rows, strict=True)]
        room = self._room - GAP * (len(widths) - 1)
        cap = max(room, 2)
        while cap > 2 and sum(min(width, cap) for width in widths) > room:
            cap -= 1
        widths = [min(width, cap) for width in widths]
        for index, row in enumerate(rows):
            cells = [
                wrap(each if index else each.stylize("bold"), width) for each, width in zip(row, widths, strict=True)
            ]
            height = max(map(len, cells))
            self._put(columns([each[y] if y < len(each) else BLANK for each in cells], widths) for y in range(height))
            if index == 0:
                self._put([columns([Content.styled("─" * width, FAINT) for width in widths], widths)])


def _table_cells(tokens: Iterable[Token]) -> list[list[Content]]:
    rows: list[list[Content]] = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(_inline(token))
    return rows


def _inline(token: Token) -> Content:
    """A link becomes its words and its address. Line breaks stay, as tickets are written line by line."""
    parts: list[Content] = []
    styles: list[str] = []
    address = ""
    for child in token.children or ():
        kind = child.type.rpartition("_")[0]
        if child.nesting > 0:
            styles.append(_INLINE_STYLES[kind])
            address = str(child.attrs.get("href", address)) if child.markup != "autolink" else ""
        elif child.nesting < 0:
            styles.pop()
            if kind == "link" and address:
                parts.append(plain(f" ({address})", MUTED))
        elif child.type in ("softbreak", "hardbreak"):
            parts.append(Content("\n"))
        else:
            parts.append(plain(child.content, _CODE if child.type == "code_inline" else " ".join(styles)))
    return BLANK.join(parts)
