"""Ralph's `prd.json`: user stories that go one at a time, by priority, unless they state their dependencies."""

from dataclasses import replace

from tower_tui.tickets.importing.file_names import listed_files
from tower_tui.tickets.importing.json_places import Placed, document, listed, paragraphs, text_of
from tower_tui.tickets.importing.references import with_known_needs
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import SourcePlan, SourceTask
from tower_tui.tickets.importing.status_words import urgency, with_status

LISTS = ("userStories", "user_stories", "stories", "features", "tasks", "items")
_NEEDS = ("dependsOn", "depends_on", "dependencies", "blockedBy")
GROUPS = ("phases", "epics", "milestones")
MARKS = ("passes", "done", "complete", "completed")
_FILES = ("filesToCreate", "filesToModify", "files", "file")
_NOT_TEXT = ("id", "title", "priority", "status", *MARKS, *_NEEDS)


def read(source: Source) -> SourcePlan:
    whole = document(source)
    members = whole.members()
    name = next((name for name in (*LISTS, *GROUPS) if name in members and members[name].value), None)
    if members and name is None:
        source.refuse(1, 'no task found; Ralph keeps them as {"userStories": [...]}')
    outermost = (members[name] if name else whole).objects()
    entries = list(enumerate([story for each in outermost for story in _stories(each, name in GROUPS)], 1))
    if all("priority" in entry.value for _, entry in entries):
        entries.sort(key=lambda pair: urgency(pair[1].value["priority"]))
    about = {key: member.value for key, member in members.items() if key != name}
    if branch := text_of(about.pop("branchName", None)):  # kept from the workers, who must stay on their own branch
        source.notes.append(f"It names the branch {branch}. To merge into that, pass --branch {branch}.")
    return SourcePlan(
        with_known_needs([_task(place, entry, source) for place, entry in entries], source),
        paragraphs(about, {key: key for key in about}),
        text_of(about.get("project") or about.get("name")),
        source.beside("progress.txt"),
        has_ids=all("id" in entry.value for _, entry in entries),
    )


def _stories(entry: Placed, is_group: bool) -> list[Placed]:
    members = entry.members() if is_group else {}
    return next((list(members[name].objects()) for name in LISTS if name in members), [entry])


def _task(place: int, entry: Placed, source: Source) -> SourceTask:
    given, members = entry.value, entry.members()
    files = (text_of(each) for name in _FILES for each in listed(given.get(name)))
    mark = next((name for name in MARKS if name in given and (name == "passes" or isinstance(given[name], bool))), "")
    marks = {mark: ("true", "false"), "status": ('"done"', '"pending"')}
    task = SourceTask(
        text_of(given.get("id", place)),
        text_of(given.get("title") or given.get("name") or given.get("description") or given.get("story")),
        entry.line,
        paragraphs(given, {name: "" if name == "description" else name for name in given if name not in _NOT_TEXT}),
        needs=tuple(text_of(need) for name in _NEEDS for need in listed(given.get(name))),
        follows_order=not any(isinstance(given.get(name), list | str) for name in _NEEDS),
        files=tuple(dict.fromkeys(path for each in files for path in listed_files(f"`{each}`") or listed_files(each))),
        ticks=tuple(members[name].tick(*texts) for name, texts in marks.items() if name in members),
    )
    passes = given.get(mark)
    if passes is True:
        return replace(task, done=True)
    if passes is None and "status" not in given:
        source.problem(entry.line, 'this story does not say whether it is done; add "passes": false')
    elif passes not in (None, False):
        source.problem(members["passes"].line, '"passes" must be true or false, without quotes')
    task = with_status(task, text_of(given.get("status")), source)
    return replace(task, done=False) if passes is False else task
