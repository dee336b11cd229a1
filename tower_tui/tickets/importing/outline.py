"""A Markdown plan as its headings and its tree of list items.

markdown-it finds the code and the underlined headings. Items are found by line, since people type bullets and
indents that CommonMark does not accept, and a tick must know the place of its box.
"""

import re
from bisect import bisect
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, takewhile
from os.path import commonprefix

from markdown_it import MarkdownIt

from tower_tui.model.text_normalise import HEADING, bare
from tower_tui.tickets.importing import legend
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import Tick
from tower_tui.tickets.importing.torn_lines import MendedText, hides_a_task
from tower_tui.tickets.markdown.lines import Line, split_lines

_TICKS = "xXｘＸvV✓✔✅☑√"
_ITEM = re.compile(
    r"(\s*+)(?:[-*+](?:\s|$)|[-－](?![-－0-9>])|[•・●＊]|[*+](?=\[.?\])"
    r"|[(（]?(\d{1,6})(?:[)）、]|[.．](?!\d))"
    rf"|(?=[\[［][-~/?! {_TICKS}\u3000\xa0]\ufe0f?[\]］](?!\([^\s)]*\))|\[\] ))\s*(.*)"
)
BOX = re.compile(r"[\[［](\s*+(?:[xXｘＸvV]|[^\w\s\]］]\ufe0f?|)\s*+)[\]］](?!\([^\s)]*\))(\\?\*(?=\s|\d))?\s*(.*)")
_RULE = re.compile(r"\s*+(?:[-*_=]\s*+){3,}+")
_FENCE = re.compile(r"\s*(`{3,})([^`]*)")
_LED_BY_ID = re.compile(r"(?:\*\*)?T[0-9]{3}[a-z]?[*.:]*+(?: ++|$)(?![→>&+]|->|T[0-9])")
_MAX_LINES = 50_000
_MAX_DEPTH = 12
_BLOCKS = MarkdownIt("zero").enable(["fence", "heading", "hr", "lheading"]).disable("inline")


@dataclass(eq=False)
class Item:
    line: Line
    indent: int
    ordinal: str  # its number, in a numbered list
    text: str  # after the bullet and the box
    box: str | None  # what the box holds, less spaces
    starred: bool  # `[ ]*`
    box_span: tuple[int, int]  # of the box's inside, in the line
    headings: tuple[Line, ...]  # that it stands under, outermost first
    parent: "Item | None"
    list_start: int  # the line on which its unbroken list begins
    lead_in: Line | None = None  # the line of text above that list, within the section
    below: list[Line] = field(default_factory=list)  # all that is under it, the items within it included

    @property
    def is_ticked(self) -> bool:
        return bool(self.box and self.box[0] in _TICKS)

    @property
    def is_unclear(self) -> bool:
        return bool(self.box) and not self.is_ticked

    @property
    def carries_on_in_next_line(self) -> bool:
        return not self.below or bool(self.below[-1].text.strip())

    def ancestors(self) -> Iterator["Item"]:
        item = self.parent
        while item:
            yield item
            item = item.parent


class Outline:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._mended = MendedText(source.text)
        written = split_lines(self._mended.text)
        if len(written) > _MAX_LINES:
            source.refuse(_MAX_LINES + 1, f"over the limit of {_MAX_LINES:,} lines; split the plan into several files")
        self._starts = [0, *accumulate(map(len, written))]
        visible = _visible(_blocks([line.rstrip("\r\n") for line in written], source), source)
        self.lines = _with_id_headings(_with_bold_headings(visible))
        self.headings = [line for line in self.lines if line.level]
        self.marks, explaining = legend.read(self.lines)
        self.items = [item for item in _items(self.lines) if item.line not in explaining]
        self.boxes = [item for item in self.items if item.box is not None]
        self._box_on = {box.line: box for box in self.boxes}
        self._above: dict[Line, tuple[Line, ...]] = {}
        chain: tuple[Line, ...] = ()
        for heading in self.headings:
            self._above[heading] = tuple(each for each in chain if each.level < heading.level)
            chain = (*self._above[heading], heading)

    @property
    def title_line(self) -> Line | None:
        return next((line for line in self.headings[:1] if line.level == 1), None)

    @property
    def title(self) -> str:
        return bare(self.title_line.title) if self.title_line else ""

    def section(self, heading: Line) -> list[Line]:
        """Gives the lines under a heading, down to the next one of its level or above."""
        start = bisect(self.lines, heading.number, key=lambda line: line.number)
        later = (self.lines[place] for place in range(start, len(self.lines)))
        return list(takewhile(lambda line: not 0 < line.level <= heading.level, later))

    def above(self, heading: Line) -> tuple[Line, ...]:
        """Gives the headings that it stands under, outermost first."""
        return self._above[heading]

    def boxes_in(self, lines: Iterable[Line]) -> list[Item]:
        return [self._box_on[line] for line in lines if line in self._box_on]

    def note_passed_over(self, what: str, items: Sequence[Item]) -> None:
        if items:
            self.source.notes.append(f"{what}: {len(items)}, the first on line {items[0].line.number + 1}.")

    def edit(self, line: Line, span: tuple[int, int], text: str, reopened: str) -> Tick:
        start = self._starts[line.number]
        return Tick(self.source.path, *self._mended.written_span(start + span[0], start + span[1]), text, reopened)

    def ticks(self, items: Iterable[Item], mark: str = "x") -> tuple[Tick, ...]:
        return tuple(
            self.edit(box.line, box.box_span, box.line.text[slice(*box.box_span)] if box.is_ticked else mark, " ")
            for box in items
            if box.box is not None
        )

    def text_without(self, taken: Collection[Line]) -> str:
        """Gives the text without these lines, and without each heading that had nothing else under it."""

        def is_emptied(heading: Line) -> bool:
            filled = (line for line in self.section(heading) if line.text.strip() and not _is_rule(line))
            return {line in taken for line in filled if line in taken or not line.level} == {True}

        kept = (
            line for line in self.lines if not (line in taken or _is_rule(line) or (line.level and is_emptied(line)))
        )
        return re.sub(r"\n{3,}", "\n\n", "\n".join(line.text for line in kept)).strip()


def dedented(lines: Sequence[Line]) -> str:
    """`textwrap.dedent` compiles the margin into a pattern, which takes seconds for a very wide one."""
    texts = [line.text for line in lines]
    margin = commonprefix([text.removesuffix(text.lstrip(" \t")) for text in texts if text.strip()])  # noqa: RUF071
    return "\n".join(text.removeprefix(margin) if text.strip() else "" for text in texts).strip("\n")


def indent_of(text: str) -> int:
    return len(text.removesuffix(text.lstrip()).replace("\u3000", "  ").expandtabs(4))


def is_item(line: Line) -> bool:
    return _match_item(line) is not None


def _blocks(texts: list[str], source: Source) -> list[Line]:
    """Gives every line but the frontmatter, marked as code, heading or neither."""
    start = 0
    if len(texts) > 1 and texts[0].strip() == "---" and re.match(r"[\w-]+ ?[:：]", texts[1]):
        start = next((number + 1 for number, text in enumerate(texts) if number and text.strip() == "---"), 0)
    lines = [Line(number, text) for number, text in enumerate(texts)]
    parsed = _with_outer_fences_longer([""] * start + [text.strip() for text in texts[start:]])
    for token in _BLOCKS.parse("\n".join([*parsed, "", "end"])):
        first, end = token.map or (0, 0)
        if token.type == "fence":
            hides = any(is_item(line) or HEADING.match(line.text) for line in lines[first:end])
            if end > len(texts) and hides:
                source.refuse(first + 1, "this code fence is never closed, and would hide the tasks below it; close it")
            lines[first:end] = [line._replace(fenced=True) for line in lines[first:end]]
        elif token.type == "heading_open" and end == first + 2 and _can_be_underlined(lines[first], texts[end - 1]):
            lines[first] = lines[first]._replace(level=int(token.tag[1]), title=texts[first].strip())
    return [_as_heading(line) for line in lines[start:]]


def _can_be_underlined(line: Line, underline: str) -> bool:
    return len(underline.strip()) > 2 and not (is_item(line) or line.text[:1].isspace() or "|" in line.text)


def _as_heading(line: Line) -> Line:
    heading = None if line.fenced else HEADING.match(line.text)
    return line._replace(level=len(heading[1]), title=" ".join(heading[2].split())) if heading else line


def _with_bold_headings(lines: list[Line]) -> list[Line]:
    """A line such as `**Story 1.2: title**` is a heading, in a file that has none of that kind."""
    if any(re.search(r"(?i)(?:story|task) ?[0-9]", line.title) for line in lines if line.level):
        return lines
    has_boxes = any("- [ ]" in line.text or "- [x]" in line.text for line in lines)
    has_tasks = any(re.match(r"(?i)\W*(?:(?:task|step|phase|t) ?)?[0-9]", line.title) for line in lines if line.level)
    has_tasks = has_tasks or any(line.text.startswith("**Task ") for line in lines)
    words = "" if has_boxes else "|Task " if has_tasks else "|Step "
    form = re.compile(rf"\*\*((?:Story [0-9]+\.{words})[0-9][^*]*)\*\*\s*")
    found = ((line, None if line.fenced else form.fullmatch(line.text)) for line in lines)
    return [line._replace(level=6, title=bold[1]) if bold else line for line, bold in found]


def _with_id_headings(lines: list[Line]) -> list[Line]:
    """Takes a line such as `**T001** [P] title` for a heading, in a file that has no other T-numbered tasks."""
    led = [line for line in lines if not line.fenced and _LED_BY_ID.match(line.text)]
    listed = (line for line in lines if re.match(r"\s*(?:#+ |(?:[-*+]|\d+\.) +\[.\])\W*T[0-9]{3}", line.text))
    if len(led) < 3 or "001" not in led[0].text[:10] or any(not line.fenced for line in listed):
        return lines
    headings = {line: line._replace(level=6, title=line.text.strip()) for line in led}
    return [headings.get(line, line) for line in lines]


def _with_outer_fences_longer(texts: list[str]) -> list[str]:
    """Agents quote a README, code blocks and all, in a fence of the same length. As written, it would end too soon."""
    mended = list(texts)
    opened: list[tuple[int, int]] = []  # the line and length of each open fence
    for number, text in enumerate(texts):
        fence = _FENCE.fullmatch(text)
        if not fence or (opened and len(fence[1]) < opened[0][1]):
            continue
        if fence[2].strip() or not opened:
            opened.append((number, len(fence[1])))
            continue
        first, _ = opened.pop()
        if not opened:
            mended[first], mended[number] = "`" * 20 + texts[first], "`" * 20 + text
    return texts if opened else mended


def _visible(lines: list[Line], source: Source) -> list[Line]:
    """Leaves out the blocks that are commented out, whose bullets are no tasks."""
    visible, comment = [], 0
    for line in lines:
        if not comment and not line.fenced and line.text.lstrip().startswith("<!--"):
            comment = line.number + 1
        if not (comment or line.fenced) and line.text.lstrip().startswith("\x1b"):
            source.problem(line.number + 1, "this line has a terminal's colour codes; remove them")
        if not (comment or line.fenced) and hides_a_task(line.text):
            source.problem(line.number + 1, "a task starts in the middle of this line; give it a line of its own")
        if not comment:
            visible.append(line)
        elif "-->" in line.text:
            comment = 0
    if comment:
        source.refuse(comment, "this comment is never closed; end it with `-->`")
    return visible


def _items(lines: Sequence[Line]) -> list[Item]:
    items: list[Item] = []
    headings: tuple[Line, ...] = ()
    within: list[Item] = []  # the items that the line is under, outermost first
    list_start, lead_in = None, None
    for line in lines:
        if (line.level or _is_rule(line)) and not (within and line.text[0].isspace()):
            within, list_start, lead_in = [], None, None
            if line.level:
                headings = (*(each for each in headings if each.level < line.level), line)
            continue
        found = _match_item(line)
        if found:
            indent = indent_of(line.text)
            while within and (indent <= within[-1].indent + 1 or len(within) > _MAX_DEPTH):
                indent = min(indent, within.pop().indent)  # one space more is a slip, and no deeper level
        elif line.text[:1].strip() and not line.fenced and not (within and within[-1].carries_on_in_next_line):
            list_start, lead_in = None, line
        for item in within:
            item.below.append(line)
        if found:
            list_start = line.number if list_start is None else list_start
            within.append(_item(line, found, indent, headings, within[-1] if within else None, list_start))
            within[-1].lead_in = lead_in
            items.append(within[-1])
    return [item for item in items if item.text or any(line.text.strip() for line in item.below)]


def _item(
    line: Line, found: re.Match[str], indent: int, headings: tuple[Line, ...], parent: Item | None, list_start: int
) -> Item:
    ordinal = str(int(found[2])) if found[2] else ""
    if box := BOX.match(line.text, found.start(3)):
        text, mark = box[3].strip(), box[1].strip()
        return Item(line, indent, ordinal, text, mark, bool(box[2]), box.span(1), headings, parent, list_start)
    return Item(line, indent, ordinal, found[3].strip(), None, False, (0, 0), headings, parent, list_start)


def _match_item(line: Line) -> re.Match[str] | None:
    return None if line.fenced or _is_rule(line) else _ITEM.match(line.text)


def _is_rule(line: Line) -> bool:
    return not line.fenced and _RULE.fullmatch(line.text) is not None
