"""What the tower has seen of a PLAN's file, beyond what the tickets say. It is kept where `git clean` cannot reach."""

import json
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path

from tower_tui.engine.storage import codec
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.git_facts import Change
from tower_tui.system.spare_copies import spare_of
from tower_tui.system.whole_files import write_whole
from tower_tui.tickets.importing.link import LinkedTicket
from tower_tui.tickets.importing.matching import Identity, Known, Standing, identities
from tower_tui.tickets.importing.source_plan import SourcePlan
from tower_tui.wording.messages import identity as words

FORGED = "forged"  # a merge brought the tick, so a worker made it


@dataclass
class Memo:
    """A task that has a ticket goes by its `Known.name`."""

    path: Path
    ticked: set[str] = field(default_factory=set)
    left: set[str] = field(default_factory=set)
    retold: dict[str, Identity] = field(default_factory=dict)  # where a begun ticket no longer has it as the file does
    disbelieved: dict[Identity, str] = field(default_factory=dict)  # ticks, each with FORGED or a `Doubt`'s reason
    set_aside: dict[Identity, bool] = field(default_factory=dict)  # uncommitted marks, while a merge needs the file
    in_place: list[Change] = field(default_factory=list)  # the commits of tickets that had no branch to merge
    dropped: set[str] = field(default_factory=set)  # tickets whose task a merge, and so a worker, took out of the file

    @classmethod
    def of(cls, root: Path, plan: str) -> "Memo":
        own = TowerPaths(root).folder / "plan-files" / f"{plan}.json"
        path = spare_of(own) or own
        try:
            stored = json.loads(path.read_bytes())
            return cls(
                path,
                set(stored["ticked"]),
                set(stored["left"]),
                {name: Identity(*task) for name, task in stored["retold"].items()},
                {Identity(*task): why for task, why in stored["disbelieved"]},
                {Identity(*task): is_done for task, is_done in stored["set_aside"]},
                [codec.decode(Change, each) for each in stored["in_place"]],
                set(stored.get("dropped", ())),
            )
        except FileNotFoundError:
            return cls(path)
        except codec.DAMAGE as error:
            raise TowerError(words.MEMO_DAMAGED(path=path)) from error

    def save(self) -> None:
        stored = {
            "ticked": sorted(self.ticked),
            "left": sorted(self.left),
            "retold": self.retold,
            "disbelieved": list(self.disbelieved.items()),
            "set_aside": list(self.set_aside.items()),
            "in_place": [codec.encode(each) for each in self.in_place],
            "dropped": sorted(self.dropped),
        }
        write_whole(self.path, json.dumps(stored).encode())

    def known(self, tickets: Mapping[str, LinkedTicket], started: Set[str]) -> Iterator[Known]:
        for ticket, linked in tickets.items():
            standing, doubt = linked.standing(ticket in started), linked.doubt
            for task in linked.tasks:
                name = f"{ticket} {task.entry}"
                identity = task if standing is Standing.FREE else self.retold.get(name, task)
                may_repeat = doubt.ticket if doubt else ""
                yield Known(ticket, task.entry, identity, standing, name in self.ticked, name in self.left, may_repeat)

    def note_reading(self, plan: SourcePlan, known: list[Known], same: Mapping[str, Known]) -> None:
        """Notes which tasks the file has lost, ticked or reworded, for the tickets that are no longer drafted anew."""
        now, done = identities(plan), {task.key for task in plan.tasks if task.done}
        fixed = {key: each for key, each in same.items() if each.standing is not Standing.FREE}
        self.left = {each.name for each in known if each.standing is not Standing.FREE}
        self.left -= {each.name for each in fixed.values()}
        self.ticked = (self.ticked & self.left) | {each.name for key, each in fixed.items() if key in done}
        self.retold |= {each.name: now[key] for key, each in fixed.items() if now[key] != each.identity}
