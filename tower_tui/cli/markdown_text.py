"""Markdown output: other people's text is escaped only where it would take effect, so it reads well unrendered."""

import re
import sys

from tower_tui.cli.text import printable, say

_LONGEST_LINE = 500
_CODE_SPAN = re.compile(r"((?<!`)`[^`]+`(?!`))")
_LABEL = re.compile(r"^(?:#+ +|[-*] +)*(?:\*\*([^*/]+)\*\*)?")
_MARKUP = re.compile(
    r"""
      \\(?![\w ])|\\(?=_)   # a backslash that would escape something
    | `
    | (?<!\ )\*|\*(?!\ )    # but not a * b
    | (?<![^\W_])_|_(?![^\W_])  # but not snake_case
    | (?<=\])[(\[:]         # what makes a link of [text]
    | <(?!\ )
    | &(?=\#?\w+;)
    | ~(?![0-9])
    """,
    re.VERBOSE,
)


def inline(text: str) -> str:
    """One line, for a place behind a label. Its code spans stay, and no other Markdown or HTML takes effect."""
    line = " ".join(printable(text).split())
    parts = _CODE_SPAN.split(line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…")
    return "".join(part if index % 2 else _MARKUP.sub(r"\\\g<0>", part) for index, part in enumerate(parts))


def cell(text: str) -> str:
    return inline(text).replace("|", r"\|")


def quoted(text: str, indent: str = "") -> list[str]:
    """A worker's headings, bullets and bold labels become plain lines."""
    lines = (_LABEL.sub(r"\1", line.strip()) for line in text.splitlines() if line.strip("#-= \t"))
    return [f"{indent}> {inline(line)}  " for line in lines]


def fenced(text: str, language: str = "", indent: str = "") -> list[str]:
    lines = printable(text).rstrip().splitlines()
    fence = "```" + max(re.findall("(?<=``)`+", "\n".join(lines)), key=len, default="")
    return [indent + line for line in (fence + language, *lines, fence)]


def section(title: str, lines: list[str], otherwise: str | None = None) -> list[str]:
    """Gives a heading with its lines, or nothing if there are no lines and no `otherwise`."""
    if not lines and otherwise:
        lines = [otherwise]
    return ["", f"## {title}", "", *lines] if lines else []


def print_markdown(lines: list[str]) -> None:
    """Renders the text on a terminal, and prints it as it is into a pipe or a file."""
    text = printable("\n".join(lines))
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(text, code_theme="ansi_dark", inline_code_theme="ansi_dark", hyperlinks=False))
    else:
        say(text)
