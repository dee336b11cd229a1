"""What one Markdown file in `_ct-workorders/` says."""

from enum import StrEnum

from tower_tui.model.frozen import frozen
from tower_tui.model.ids import Kind

INVALID = "INVALID"
FRESH = frozenset({"PENDING", "URGENT"})
FINISHED = frozenset({"DONE", "FIXED"})
FAILURES = frozenset({"FAILED", "BLOCKED"})
OVER = FINISHED | {"ABANDONED"}  # nothing is left to do
FINAL = FINISHED | FAILURES | {"PARTIAL", "ABANDONED"}


class TicketLanguage(StrEnum):
    """The language of what the tower writes into a record. The values are those of `--lang`."""

    CHINESE = "zh-TW"  # Control Tower's own format
    ENGLISH = "en"


@frozen
class Question:
    """A `#### Q-n` block under 待塔台決策."""

    label: str  # "Q-1"
    text: str
    options: tuple[tuple[str, str], ...] = ()  # (letter, text), less a blank 其他：____
    recommended: str | None = None  # a letter of `options`
    paths: tuple[str, ...] = ()  # the files that 影響範圍 names
    block: str = ""  # the whole block, as the worker wrote it
    by_file: bool = False  # marked 通道：工單
    answered: bool = False  # by an answer line that the worker would accept, or in 互動紀錄
    needs_person: bool = False  # it speaks of scope, deleting, publishing or taste
    cannot_be_assumed: bool = False  # it may delete data, act outside the repository, spend money or widen the PLAN
    asks_for_files: bool = False  # it asks for leave to change `paths`


@frozen
class Report:
    """A ticket's report area. Unfilled template text reads as absent."""

    text: str = ""
    summary: str = ""  # what the worker says that it did
    claimed_status: str | None = None  # the first status word of 完成狀態
    notes: str = ""  # 遭遇問題 and 後續建議 with their headings, unless they only say 無
    questions: tuple[Question, ...] = ()
    validated_sha: str | None = None
    head_sha: str | None = None
    acceptance: str = ""  # a merge worker's 驗收結果
    passed_on: tuple[str, ...] = ()  # the SHAs that `acceptance` names, if it says that every check passed
    follow_ups: tuple[str, ...] = ()  # from `finish --follow-up`


@frozen
class Record:
    id: str
    kind: Kind
    path: str  # relative to the project, with `/`
    status: str
    title: str = ""
    problem: str | None = None  # why the status is INVALID
    language: TicketLanguage = TicketLanguage.CHINESE
    archived: bool = False
    modified: float = 0.0
    plan: str | None = None
    research: str | None = None  # the research ticket that it names
    is_research: bool = False
    depends_on: tuple[str, ...] = ()
    renew_count: int = 0
    affects_files: tuple[str, ...] = ()
    mentioned_files: tuple[str, ...] = ()  # those of `affects_files` that its task only speaks of
    isolated: bool = False
    merge_target: str | None = None
    merges: str | None = None  # in a merge ticket, the ticket that it merges
    repo: str | None = None
    agent: str | None = None
    model: str | None = None
    waiting_user: str | None = None  # the `UserItem` that an LLM tower left open on it
    doubt: str | None = None  # why its task may be done already
    may_repeat: str | None = None  # the ticket that may have done it
    question_open: bool = False
    question_timeout: int | None = None
    report: Report = Report()
    self_labels: tuple[str, ...] = ()  # its titles and PLAN link, where they speak of a row of a split table
    row_mentions: tuple[str, ...] = ()  # any other metadata that does
