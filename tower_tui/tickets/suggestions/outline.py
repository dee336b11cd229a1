"""A report's structure: what kind of section each line is in, and which lines say anything."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, auto
from itertools import pairwise

from tower_tui.model.text_normalise import HEADING, narrow, traditional, without_remarks


class Topic(Flag):
    OTHER = 0
    SUGGESTIONS = auto()
    DEFERRED = auto()  # work that is left for later, or lies outside the ticket
    SPLIT = auto()  # how a research ticket divides its PLAN


_LEFT_OUT = r"""
      deferred | postponed | follow[ -]?ups? | (?:out.of|not.in).scope | future\ (?:work|improvements?)
    | left\ for\ later | tech(?:nical)?\ debt | backlog
    | 延[後期] | 暫[緩缓] | 留待後續 | [遺遗]留 | 未處理 | 技[術术]債 | 後續(?:工作|事項|待辦)
    | (?:範圍|scope)[\ 之]?外 | (?:不在|超出|非)\w{0,3}範圍內?
"""
# The words must name the section: "Deferred items" does, while "Deferred loading" and "範圍外的修改" do not.
# Nor does one for what has been dealt with, or for checks that a person is to make.
_WORK = r"(?:(?:item|work|task|issue|finding|note)s?|項目?|事項|工作|問題|發現|觀察|部分|處理|建議|清單)"
_TITLES = {
    Topic.SUGGESTIONS: r"worker\s*(?:筆記|notes)|下一步建議|建議下一步|後續建議|(?:suggested|recommended)\ next",
    Topic.DEFERRED: rf"""^(?! .* (?:已(?![知記])|驗[證收]|fixed|resolved|verif) )
        .*? (?:{_LEFT_OUT}) (?:[\ 的]|{_WORK})* (?: \ ?(?:$|[(),:/、與和]) | \ (?:and\b|for\b|[^\w`"']) )""",
    Topic.SPLIT: r"拆單(?:建議|總表)|^\s*D\ ?區段|(?:proposed|suggested)\ split",
}
_TOPICS = {topic: re.compile(title, re.VERBOSE | re.IGNORECASE) for topic, title in _TITLES.items()}
_LONGEST_TITLE = 80
_LABEL_LEVEL = 7  # below every heading
_DECORATION = "_*|。. "
_QUOTES = str.maketrans("", "", "*「」【】")

_BULLET = re.compile(r"[\s>]*(?:(?:[-*+]|[0-9]+[.)])\s+)?")
_LIST_MARK = re.compile(r"\s*(?:[-*+]\s|[0-9]+[.)]\s|\|)")
_LABEL = re.compile(r"\*\*([^*]{1,40}?):?\*\*(?::|$|(?<=:\*\*))|([^\s:][^:,。]{0,30}):(?!//)")
_WRAPPED_REMARK = re.compile(r"(?m)^ *(?:[(（][^()（）#]*[)）]|<!--[^<>]*>) *$")
_TABLE_RULE = re.compile(r"\s*\|[\s:|-]*-[\s:|-]*")
_NOTHING = re.compile(
    rf"""\W* (?: $ | (?:there\ are\ )?none\b(?!\ of) | not\ applicable | nothing\ \w+\W*$
               | (?:本工?[單次]|目前|暫)? (?:無|沒有|否|不需要?|不[用必]|不適用|n/a|no|nothing)
                 \ ?(?: $ | [^\w\s] | {_LEFT_OUT} | (?!處理\w){_WORK}
                      | 其他|新增|需要|已知|特別|further|other|else|to\b ) )""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass
class ReportLine:
    written: str
    text: str  # with half-width letters and punctuation
    topic: Topic = Topic.OTHER
    level: int = 0  # of a heading, or of a label that has a line to itself
    is_item: bool = False  # it says something, unlike a title, "none", code, or what a template has left
    is_placeholder: bool = False
    has_items: bool = False  # of a title


def outline(report: str) -> list[ReportLine]:
    """The lines that are not blank."""
    lines: list[ReportLine] = []
    titles: list[ReportLine] = []  # of the sections that the line is in
    for written, is_code, is_header in _filled_lines(report):
        line = ReportLine(written, narrow(written))
        title, value = ("", line.text) if is_code else _title_and_value(line)
        while titles and _ends(titles[-1], line, is_first=lines[-1] is titles[-1]):
            titles.pop()
        line.topic = titles[-1].topic if titles else Topic.OTHER
        if title:
            line.topic |= _topic_of(title) if 0 < line.level < _LABEL_LEVEL else _topic_of(title) & Topic.DEFERRED
        comes_first = bool(title or not lines or (titles and not titles[-1].has_items))
        line.is_placeholder = comes_first and _is_in_brackets(value)
        if not (line.level or line.is_placeholder or is_header or _says_none(value)):
            line.is_item = not (is_code or (lines and not title and _remarks_on(lines[-1], line)))
            for each in titles:
                each.has_items = True
        lines.append(line)
        titles += [line] if line.level else []
    return lines


def _filled_lines(report: str) -> Iterator[tuple[str, bool, bool]]:
    """Gives each line, whether it is in a code fence, and whether it heads a table. A wrapped remark is one line."""
    text = report.replace("\r\n", "\n").replace("\r", "\n")
    text = _WRAPPED_REMARK.sub(lambda remark: remark[0].replace("\n", " "), text)
    is_code = False
    for written, following in pairwise([*filter(str.strip, text.split("\n")), ""]):
        is_fence = written.lstrip().startswith(("```", "~~~")) and written.count("```") < 2
        is_code ^= is_fence
        yield written, is_code or is_fence, "|" in written and _TABLE_RULE.fullmatch(following) is not None


def _is_in_brackets(value: str) -> bool:
    """Whether the whole value is in brackets. In a table's row, every cell has to be."""
    text = value.strip(_DECORATION)
    if text.startswith("<"):
        return text.find(">") == len(text) - 1
    return text.startswith("(") and not without_remarks(text).strip(_DECORATION)


def _says_none(value: str) -> bool:
    return value.startswith("<!--") or _NOTHING.match(traditional(value[:_LONGEST_TITLE].strip("_"))) is not None


def _remarks_on(above: ReportLine, line: ReportLine) -> bool:
    """Prose that follows a list's item goes on with it, or sums the list up."""
    return _is_listed(above) and not (above.level or _is_listed(line))


def _title_and_value(line: ReportLine) -> tuple[str, str]:
    """Splits a heading, or `label: value`, into its two parts. It also sets the line's level."""
    if heading := HEADING.match(line.text):
        line.level = len(heading[1])
        return heading[2], ""
    text = _BULLET.sub("", line.text, count=1).rstrip()
    if not (label := _LABEL.match(text)):
        return "", text
    if _is_listed(line) and ":" not in label[0] and not _topic_of(label[1]):
        return "", text  # an item in bold type
    value = text[label.end() :].strip()
    line.level = 0 if value else _LABEL_LEVEL
    return label[1] or label[2], value


def _ends(title: ReportLine, line: ReportLine, is_first: bool) -> bool:
    """A label's section is the list or the one line below it; if the label is in a list, what is indented under it."""
    if line.level or title.level < _LABEL_LEVEL:
        return 0 < line.level <= title.level
    if _is_listed(title):
        return _indent(line) <= _indent(title)
    return not (is_first or _is_listed(line) or _indent(line))


def _is_listed(line: ReportLine) -> bool:
    return _LIST_MARK.match(line.text) is not None


def _indent(line: ReportLine) -> int:
    return len(line.text) - len(line.text.lstrip())


def _topic_of(title: str) -> Topic:
    title = traditional(title[:_LONGEST_TITLE]).translate(_QUOTES).strip()
    return Topic(sum(topic.value for topic, names in _TOPICS.items() if names.search(title)))
