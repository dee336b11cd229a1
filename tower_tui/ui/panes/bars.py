"""The lines above and below the panes: header, banner and footer."""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.widget import Widget

from tower_tui.engine.snapshot import Snapshot
from tower_tui.ui.panes.row_status import progress
from tower_tui.ui.text.layout import STRONG, cell, clickable, gauge, joined, spread
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import BAD, GOOD, KEY, MUTED, WARN
from tower_tui.ui.wording import controls, main_screen

# In the order shown. `_WORTH` says which of them a narrow footer keeps.
_FOOTER = "pause stop resume dispatch renew decisions view timeline edit mode plans filter zoom command help quit"
_WORTH = "help quit decisions pause resume stop dispatch view command timeline plans renew mode edit filter zoom"


class Bar(Widget):
    """As tall as its lines. The screen is laid out again only when their number changes."""

    def __init__(self, name: str, draw: Callable[[int], Sequence[Content]]) -> None:
        super().__init__(id=name)
        self.auto_links = False
        self._draw = draw
        self._content = Content()

    def redraw(self) -> None:
        lines = self._draw(self.app.size.width)
        content = Content("\n").join(lines)
        self.styles.height = len(lines)
        if not content.is_same(self._content):
            self._content = content
            self.refresh()

    def render(self) -> Content:
        return self._content


def header(translator: Translator, project: str, snapshot: Snapshot | None, elapsed: str, width: int) -> list[Content]:
    name = Content.assemble(" ", ("tower-tui", STRONG), "  ") if width >= 100 or not snapshot else Content(" ")
    where = cell(project, MUTED).truncate(width // 6, ellipsis=True)
    watching = Content.styled(translator.say(main_screen.READ_ONLY) if translator.read_only else "", f"bold {WARN}")
    if not snapshot:
        return [spread(name + where, watching + " ", width)]
    plan, (done, total) = snapshot.view.plan, progress(snapshot)
    what = Content.assemble((plan.id, "bold"), " ", one_line(plan.title))
    mode = Content.styled(snapshot.state.run.mode, "bold")
    if not translator.read_only or width >= 100:
        mode += Content.styled(f" ({translator.term(main_screen.SOURCES, snapshot.mode_source)})", MUTED)
    link = ("●", GOOD) if snapshot.backend_status.link_up else (f"✗ {translator.say(main_screen.LINK_DOWN)}", BAD)
    backend = Content.assemble(snapshot.policy.backend.replace("bat", "BAT"), " ", link)
    setting = joined((clickable(mode, "screen.mode"), watching or backend, elapsed))
    meter = gauge(done / (total or 1), max(min(width // 4 - 14, 24), 0), GOOD)
    return [
        spread(name + joined((where, what)), Content.assemble(" ", meter, f" {done}/{total}  ", setting, " "), width)
    ]


def banner(translator: Translator, snapshot: Snapshot | None, width: int) -> list[Content]:
    if not snapshot or not snapshot.state.in_yolo:
        return []
    limit = snapshot.policy.max_retries
    title = Content.styled(" ⚠ YOLO MODE ACTIVE  ", f"bold {WARN}")
    names = {kind: f"{kind} {translator.say(name)}" for kind, name in main_screen.BREAKPOINT_NAMES.items()}
    names["B"] += f" ≥{limit}" if limit else translator.say(main_screen.B_IS_OFF)
    way_out = Content(f"{translator.hint(main_screen.LEAVE_YOLO)} ")
    choices = (" · ".join(names.values()), translator.say(main_screen.BREAKPOINTS_IN_SHORT))
    fitting = (each for each in choices if (title + each).cell_length + way_out.cell_length < width)
    return [spread(title + next(fitting, ""), way_out, width)]


def footer(
    translator: Translator, snapshot: Snapshot | None, offered: Callable[[str], bool], width: int
) -> list[Content]:
    open_count = len(snapshot.state.decisions) if snapshot else 0
    held = bool(snapshot and snapshot.state.run.hold)
    hints, room = {}, width
    for name in filter(offered, _WORTH.split()):
        label = Content(translator.say(controls.LABELS[name]))
        if name == "decisions" and open_count:
            label = (label + f" ({open_count})").stylize(f"bold {WARN}")
        elif name == "resume" and held:
            label = label.stylize(f"bold {WARN}")
        hint = Content.assemble(" ", (translator.keys[name], KEY), " ", label, " ")
        pointless = name == ("pause" if held else "resume") and width < 100
        if hint.cell_length <= room and not pointless:
            hints[name], room = clickable(hint, f"screen.{name}"), room - hint.cell_length
    return [Content().join(hints[name] for name in _FOOTER.split() if name in hints)]
