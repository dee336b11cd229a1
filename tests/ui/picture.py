"""Draws a screen as a small SVG that needs no particular font.

Textual's own export loads its font from the network, and gives a Chinese character one column. Here every word is
pinned to its columns, and borders and bars are shapes.
"""

from collections import defaultdict
from html import escape
from itertools import groupby

from rich.cells import cell_len

CELL, LINE, MARGIN = 9, 20, 10
_FONTS = '"Fira Code","Cascadia Mono",Menlo,Consolas,"DejaVu Sans Mono","Noto Sans CJK TC","PingFang TC",monospace'
_STYLE = (
    f"text{{font:15px {_FONTS};font-variant-ligatures:none;font-variant-emoji:text;white-space:pre}}"
    ".b{font-weight:bold}.i{font-style:italic}.m{text-anchor:middle}.w{text-anchor:middle;font-size:17px}"
)
# From the top left of a cell.
_STROKES = {
    "│": "m4.5 0v20",
    "╭": "m9 10.5q-4.5 0-4.5 4.5v5",
    "╮": "m0 10.5q4.5 0 4.5 4.5v5",
    "╰": "m9 10.5q-4.5 0-4.5-4.5v-6",
    "╯": "m0 10.5q4.5 0 4.5-4.5v-6",
}
# The top, height and width of what is filled. No width is the whole cell's.
_BLOCKS = {
    "─": (10, 1, None),
    "━": (9, 3, None),
    **{block: (LINE - LINE * n // 8, LINE * n // 8, None) for n, block in enumerate("▁▂▃▄▅▆▇█", 1)},
    **{block: (0, LINE, n) for n, block in enumerate("▏▎▍▌", 1)},
}


def picture(app):
    update = app.screen._compositor.render_update(full=True, screen_stack=app._background_screens)
    canvas = _Canvas()
    for y, strips in enumerate(update.strips):
        canvas.draw_line(y * LINE, list(_cells(strips)))
    return canvas.svg(app.size.width * CELL, app.size.height * LINE, app.current_theme.background)


def _cells(strips):
    """Each character with its left edge, its colours and its classes."""
    x = 0
    for text, style, _ in (segment for strip in strips for segment in strip):
        ink, paper = (colour and colour.get_truecolor().hex for colour in (style.color, style.bgcolor))
        ink, paper = (paper, ink) if style.reverse else (ink, paper)
        for character in text:
            yield x, character, ink, paper, "b " * bool(style.bold) + "i " * bool(style.italic)
            x += cell_len(character) * CELL


def _kind(character):
    """Neighbours of one kind are drawn together."""
    if character in _STROKES or character in _BLOCKS:
        return character
    return "ascii" if character.isascii() else "w" if cell_len(character) == 2 else "m"


class _Canvas:
    def __init__(self):
        self._papers, self._fills, self._strokes, self._texts = (defaultdict(str) for _ in range(4))

    def draw_line(self, y, cells):
        for paper, group in groupby(cells, lambda cell: cell[3]):
            places, characters, *_ = zip(*group, strict=True)
            self._papers[paper] += _box(places[0], y, cell_len("".join(characters)) * CELL, LINE)
        for (kind, ink, classes), group in groupby(cells, lambda cell: (_kind(cell[1]), cell[2], cell[4])):
            places, characters, *_ = zip(*group, strict=True)
            if kind in _STROKES:
                self._strokes[ink] += "".join(f"M{x} {y}{_STROKES[kind]}" for x in places)
            elif kind in _BLOCKS:
                top, height, width = _BLOCKS[kind]
                boxes = [(x, width) for x in places] if width else [(places[0], len(places) * CELL)]
                self._fills[ink] += "".join(_box(x, y + top, length, height) for x, length in boxes)
            elif kind != "ascii":
                # One by one, since librsvg takes only the first of a list of places.
                for x, character in zip(places, characters, strict=True):
                    self._write(character, f'x="{x + cell_len(character) * CELL / 2:g}"', y, ink, classes + kind)
            elif text := "".join(characters).strip(" "):
                where = f'x="{places[characters.index(text[0])]}" textLength="{len(text) * CELL}"'
                self._write(text, where, y, ink, classes)

    def _write(self, text, where, y, ink, classes):
        where += f' class="{classes.strip()}"' if classes else ""
        self._texts[ink] += f'<text y="{y + 15}" {where}>{escape(text, quote=False)}</text>\n'

    def svg(self, width, height, background):
        size = f'width="{width + 2 * MARGIN}" height="{height + 2 * MARGIN}"'
        view = f"-{MARGIN} -{MARGIN} {width + 2 * MARGIN} {height + 2 * MARGIN}"
        shapes = (*self._papers.items(), *self._fills.items())
        parts = (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{view}" xml:space="preserve">',
            f"<style>{_STYLE}</style>",
            f'<rect x="-{MARGIN}" y="-{MARGIN}" {size} rx="8" fill="{background}"/>',
            *(f'<path fill="{colour}" d="{path}"/>' for colour, path in shapes),
            *(f'<path fill="none" stroke="{colour}" d="{path}"/>' for colour, path in self._strokes.items()),
            *(f'<g fill="{colour}">\n{texts}</g>' for colour, texts in self._texts.items()),
            "</svg>\n",
        )
        return "\n".join(parts)


def _box(x, y, width, height):
    return f"M{x} {y}h{width}v{height}h-{width}z"
