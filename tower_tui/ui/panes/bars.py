"""The lines above and below the panes: the header and the banner."""

import time
from collections.abc import Callable, Sequence
from operator import attrgetter

from textual.content import Content
from textual.widget import Widget

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.backends import backend_kind
from tower_tui.model.state import Limit
from tower_tui.model.workers import Usage
from tower_tui.ui.panes.row_status import progress
from tower_tui.ui.text.layout import BLANK, STRONG, cell, clickable, gauge, joined, spread
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import BAD, GOOD, MUTED, WARN
from tower_tui.wording import figures, main_screen, quota

SECONDS_SHOWN = 600  # of a longer wait only the minutes are counted, so that a night's wait draws little
_ROOMY = 120


class Bar(Widget):
    """A bar that is as tall as its lines. The screen is laid out again only when their number changes."""

    def __init__(self, name: str, draw: Callable[[int], Sequence[Content]]) -> None:
        super().__init__(id=name)
        self.auto_links = False
        self._draw = draw
        self._content = Content()
        self.line_count = 0

    def redraw(self) -> None:
        lines = self._draw(self.app.size.width)
        content = Content("\n").join(lines)
        if not self.styles.inline.has_rule("height") or len(lines) != self.line_count:
            self.styles.height = self.line_count = len(lines)
        if not content.is_same(self._content):
            self._content = content
            self.refresh()

    def render(self) -> Content:
        return self._content


def header(
    translator: Translator, project: str, snapshot: Snapshot | None, used: Usage, elapsed: str, width: int
) -> list[Content]:
    is_roomy = width >= _ROOMY
    name = Content.assemble(" ", ("tower-tui", STRONG), "  ") if is_roomy or not snapshot else Content(" ")
    where = cell(project, MUTED).truncate(width // 6, ellipsis=True)
    watching = Content.styled(translator.say(main_screen.READ_ONLY) if translator.read_only else "", f"bold {WARN}")
    if not snapshot:
        return [spread(name + where, watching + " ", width)]
    plan, (done, total) = snapshot.view.plan, progress(snapshot)
    what = Content.assemble((plan.id, "bold"), " ", one_line(plan.title))
    spent, limit = _spent(translator, snapshot, used, is_roomy), _limit(translator, snapshot)
    has_room_to_spare = width >= _ROOMY + limit.cell_length or not (spent or limit or watching)
    mode = Content.styled(snapshot.state.run.mode, "bold")
    if has_room_to_spare:
        mode += Content.styled(f" ({translator.language.term(main_screen.SOURCES, snapshot.mode_source)})", MUTED)
    link_up = snapshot.backend_status.link_up
    link = ("●", GOOD) if link_up else (f"✗ {translator.say(main_screen.LINK_DOWN)}", BAD)
    backend = Content.assemble(backend_kind(snapshot.policy.backend).title, " ", link)
    setting = joined(
        (
            limit,
            clickable(mode, "screen.mode"),
            watching or (backend if has_room_to_spare or not link_up else ""),
            spent,
            elapsed,
        )
    )
    meter = gauge(done / (total or 1), max(min((width - setting.cell_length) // 3 - 10, 24), 0), GOOD)
    right = Content.assemble(" ", meter, f" {done}/{total}  ", setting, " ")
    return [spread(name + joined((where if is_roomy or not limit else "", what)), right, width)]


def _spent(translator: Translator, snapshot: Snapshot, used: Usage, is_roomy: bool) -> Content:
    cost, count = figures.cost(used), figures.tokens(used)
    if cost and snapshot.policy.budget:
        cost += f"/${snapshot.policy.budget:g}"
    tokens = translator.say(main_screen.TOKEN_COUNT if is_roomy else main_screen.TOKEN_COUNT_SHORT, count=count)
    windows = translator.language.explain(quota.in_short(snapshot.state.run.quotas, time.time(), is_roomy))
    shows_tokens = count and (is_roomy or not windows)
    return joined((joined((cell(tokens if shows_tokens else "", MUTED), cost), " "), windows))


def next_reset(snapshot: Snapshot) -> Limit | None:
    """Gives the usage limit that ends first, among those that are being waited out."""
    now = time.time()
    return min((each for each in snapshot.state.run.limits if each.until > now), key=attrgetter("until"), default=None)


def _limit(translator: Translator, snapshot: Snapshot) -> Content:
    if not (limit := next_reset(snapshot)):
        return BLANK
    left = limit.until - time.time()
    countdown = figures.duration(left) if left <= SECONDS_SHOWN or left >= 3600 else f"{left // 60:.0f}m"
    return cell(translator.say(main_screen.LIMIT, agent=limit.agent, left=countdown), f"bold {WARN}")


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
