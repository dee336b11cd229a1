"""The plans that lie where their tools put them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.tickets.importing.read_plan import read_plan
from tower_tui.tickets.importing.source_plan import SourcePlan

_PLACES = (
    *("specs/*/tasks.md", ".kiro/specs/*/tasks.md", "openspec/changes/*/tasks.md"),
    *("_bmad-output/epics.md", "_bmad-output/*/epics.md", "docs/epics.md"),
    *("docs/plans/*.md", "docs/superpowers/plans/*.md"),
    *(".taskmaster/tasks/tasks.json", "prd.json", "scripts/ralph/prd.json", "backlog/tasks", ".beads/issues.jsonl"),
    *(".planning/phases/*", ".cursor/plans/*.plan.md", "conductor/tracks/*/plan.md", "agent-os/specs/*/tasks.md"),
    *("[Tt][Oo][Dd][Oo].md", "[Tt][Aa][Ss][Kk][Ss].md", "PLAN.md"),
)
_MOST_READ = 40  # the picker waits for this


def find_plans(root: Path) -> Iterator[tuple[Path, SourcePlan]]:
    """Gives the plans that can be read and have work left, the latest first."""
    paths = {path for place in _PLACES for path in root.glob(place) if path.exists()}
    for path in islice(sorted(paths, key=lambda path: (-path.stat().st_mtime, path)), _MOST_READ):
        with suppress(TowerError):
            plan = read_plan(path)
            if any(task.runs for task in plan.tasks):
                yield path, plan
