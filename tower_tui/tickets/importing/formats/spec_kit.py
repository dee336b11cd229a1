"""spec-kit's `tasks.md`: `- [ ] T001 [P] [US1] text`, in phases."""

import re
from collections.abc import Set
from dataclasses import replace

from tower_tui.model.text_normalise import bare, narrow
from tower_tui.tickets.importing import fields
from tower_tui.tickets.importing.dependency_notes import with_noted_needs
from tower_tui.tickets.importing.item_tasks import check_box, indented, own_lines, task_of, with_named_files, wrapped
from tower_tui.tickets.importing.outline import Item, Outline
from tower_tui.tickets.importing.references import with_stated_needs, with_unique_keys
from tower_tui.tickets.importing.section_kinds import may_be_check
from tower_tui.tickets.importing.section_tasks import are_done
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask
from tower_tui.tickets.importing.story_order import with_story_lanes
from tower_tui.tickets.importing.task_headings import ID, matching
from tower_tui.tickets.markdown.lines import Line

_TAGS = r"(?:[*`]*+\[[^\[\]]{1,30}\](?!\()[*`]*+\s*+)*"
_TASK = re.compile(
    rf"[^\w\[]*+(?P<before>{_TAGS}?)[*`\[]*(?P<key>[Tt](?:-[A-Z]{{0,4}}-?|(?![CRS])[A-Z])?[0-9]+[A-Za-z0-9]{{0,3}}(?:[._-][A-Za-z0-9]+)*)"
    rf"(?![A-Za-z0-9])[*`\]]*+[:.]?[*`]*+\s*+(?P<after>{_TAGS})(?:[-–—:] )?"
)
_RECAP = re.compile(r"(?i)dependenc|parallel|execution order|strategy|summary|example|format|legend")
_PHASE = re.compile(r"(?i)\W*(?:phase|fase|階段|阶段|フェーズ)")
_COMPANIONS = ("spec.md", "plan.md", "research.md", "data-model.md", "quickstart.md", "contracts")


def task_items(outline: Outline) -> list[Item]:
    """Gives the boxes with a T-number, or the bullets with one if the file has no such box."""
    marked = [item for item in outline.items if _TASK.match(narrow(item.text))]
    boxed = [item for item in marked if item.box is not None]
    items: list[Item] = []
    seen: set[str] = set()
    for item in boxed or [item for item in marked if item.parent is None]:
        key = _parts(item)["key"].upper()
        ends = re.split("-(?=T[0-9])", key)  # of a range
        if not seen.issuperset(ends) or (boxed and len(ends) == 1 and not _is_recap(item)):
            items.append(item)
        seen.add(key)
    return items


def _is_recap(item: Item) -> bool:
    """Whether a box with a number that was used before speaks of that task, and is no other one."""
    in_a_phase = any(_PHASE.match(line.title) for line in item.headings)
    return any(_RECAP.search(line.title) for line in item.headings[-2:]) or (may_be_check(item) and not in_a_phase)


def read(outline: Outline) -> SourcePlan:
    source, items = outline.source, task_items(outline)
    source.check_count([item.line.number + 1 for item in items])
    lines = {item.line for item in items}
    texts = {item: indented(own_lines(item, lines)) for item in items}
    details = _details(lines, outline)
    told = {item: details.get(_parts(item)["key"].upper(), []) for item in items}
    tasks = with_unique_keys([_task(item, texts[item], told[item], outline) for item in items], source)
    stated = [
        fields.stated_needs(task.title, [*texts[item], *told[item]]) for item, task in zip(items, tasks, strict=True)
    ]
    taken = lines.union(*texts.values(), *told.values())
    others = [box for box in outline.boxes if box.line not in taken]
    outline.note_passed_over("Boxes with no T-number are not tasks", others)
    tasks = with_noted_needs(with_stated_needs(tasks, stated, source, adds_to_order=True), outline)
    return SourcePlan(
        tuple(with_story_lanes(tasks, outline)),
        outline.text_without(taken),
        outline.title,
        source.beside(*_COMPANIONS),
    )


def _details(task_lines: Set[Line], outline: Outline) -> dict[str, list[Line]]:
    """Gives the sections such as `### T001: title`, which some plans have as well as the boxes."""
    sections = ((each, outline.section(each.line)) for each in matching(outline, ID))
    return {each.key.upper(): [each.line, *body] for each, body in sections if task_lines.isdisjoint(body)}


def _parts(item: Item) -> re.Match[str]:
    found = _TASK.match(narrow(item.text))
    assert found, "`task_items` has matched it"
    return found


def _task(item: Item, below: list[Line], details: list[Line], outline: Outline) -> SourceTask:
    parts, more = _parts(item), wrapped(below)
    title = " ".join([item.text[parts.end() :], *(line.text.strip() for line in more)]).strip()
    if title.count("**") % 2:  # the bold began before the number
        title = title.replace("**", "", 1)
    tags = (parts["before"] + parts["after"]).upper()
    task = task_of(item, "T" + parts["key"][1:], title, [*below[len(more) :], *details], outline, "X")
    task = replace(
        with_named_files(task, below),
        parallel="[P]" in tags or title.endswith("[P]"),
        section=_phase(item),
        phase=_phase(item) or "tasks",
        done=task.done or (item.box is None and ("✅" in item.text or are_done(item.headings))),
        left_out=task.left_out or _left_out_by(tags),
    )
    check_box(item, task, outline)
    return task


def _left_out_by(tags: str) -> LeftOut | None:
    words = {"OPTIONAL": LeftOut.OPTIONAL, "DEFERRED": LeftOut.ON_HOLD, "CANCEL": LeftOut.CANCELLED}
    return next((reason for word, reason in words.items() if f"[{word}" in tags), None)


def _phase(item: Item) -> str:
    below_title = [line for line in item.headings if line.level > 1] or item.headings
    phases = [line for line in below_title if _PHASE.match(line.title)]
    return next((bare(line.title) for line in (*phases[-1:], *below_title)), "")
