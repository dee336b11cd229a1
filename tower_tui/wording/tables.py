"""The words of the proposal and of the table editor."""

from tower_tui.model.plan_view import ClueKind
from tower_tui.wording import Phrase

TICKET = Phrase("Ticket", "工單")
TITLE = Phrase("Title", "標題")
STATUS = Phrase("Status", "狀態")
NEEDS = Phrase("Needs", "依賴")
NO_TICKET = Phrase("? none", "? 未定")

PROPOSAL = Phrase("Proposed table", "提案的拆單表")
AS_IT_STANDS = Phrase("The table as it stands", "目前的拆單表")
BOUND = Phrase("{bound} of {total} rows have a ticket", "{total} 列中 {bound} 列有工單")
WILL_ASK = Phrase(
    "A row with no ticket may be approved: the tower asks when it gets there.",
    "沒有工單的列也可以核准，輪到它時塔台會再問你。",
)
NOTHING_TO_PROPOSE = Phrase(
    "The tower has no table to propose. In the editor you can add rows and write their tickets.",
    "塔台提不出拆單表。你可以在編輯器裡加入各列，或直接寫新工單。",
)
LEFT_OUT = Phrase("{count} left out", "另有 {count} 張不在表中")
UNLISTED = Phrase("Tickets of this PLAN in no row", "屬於這個 PLAN、但不在表中的工單")
WILL_NOT_RUN = Phrase("these will not run", "不會被派發")

CLUES = {
    ClueKind.NAMED: Phrase("the row names {ticket}", "這一列指名 {ticket}"),
    ClueKind.POINTS_BACK: Phrase("{ticket} points at this row: “{quote}”", "{ticket} 指回這一列：「{quote}」"),
    ClueKind.MEMBER: Phrase("{ticket} links to this PLAN", "{ticket} 連到這個 PLAN"),
    ClueKind.NO_ID: Phrase("the row names no ticket", "這一列沒有指名工單"),
    ClueKind.ONLY_CITED: Phrase("the row only cites {ticket}", "這一列只是引用 {ticket}"),
    ClueKind.NO_FILE: Phrase("{ticket} has no file", "{ticket} 沒有檔案"),
    ClueKind.SEVERAL_FILES: Phrase("{ticket} has several files: {quote}", "{ticket} 有多個檔案：{quote}"),
    ClueKind.OTHER_PLAN: Phrase("{ticket} belongs to {quote}", "{ticket} 屬於 {quote}"),
    ClueKind.REPEATED: Phrase("{ticket} already has row {quote}", "{ticket} 已經在第 {quote} 列"),
    ClueKind.RIVAL: Phrase(
        "{ticket} fits, but is not the only match: “{quote}”", "{ticket} 符合，但不是唯一的配對：「{quote}」"
    ),
    ClueKind.HINT: Phrase("perhaps {ticket}: “{quote}”", "可能是 {ticket}：「{quote}」"),
    ClueKind.NEAR_MISS: Phrase("from the table at {quote}", "取自 {quote} 的表格"),
    ClueKind.IN_ORDER: Phrase("no 依賴 column, so it waits for the row above", "原表沒有依賴欄，因此等上一列完成"),
    ClueKind.NEEDS_REWORDED: Phrase("its 依賴 was written “{quote}”", "依賴欄原本寫作「{quote}」"),
    ClueKind.DROPPED_NEED: Phrase("its dependency on {ticket} is dropped", "已略去對 {ticket} 的依賴"),
}

EDITOR_TITLE = Phrase("Split table of {plan}", "{plan} 的拆單表")
FROM_PROPOSAL = Phrase("from the proposal", "以提案為底")
EDITED = Phrase("● not saved", "● 尚未儲存")
NO_ROWS = Phrase(
    "No rows yet. Press + to add a ticket, or n to write one.", "還沒有任何列。按 + 加入工單，或按 n 寫一張新的。"
)
BIND = Phrase("pick ticket", "選工單")
WRITE = Phrase("new ticket", "寫新工單")
CHANGE_NEEDS = Phrase("needs", "改依賴")
ADD = Phrase("add row", "加一列")
DROP = Phrase("drop", "刪除")
MOVE_UP = Phrase("up", "上移")
MOVE_DOWN = Phrase("down", "下移")
UNDO = Phrase("undo", "復原")
SAVE = Phrase("save", "儲存")
CYCLE = Phrase("A cycle: rows {rows} wait for each other.", "循環依賴：第 {rows} 列互相等待。")
EMPTY_TABLE = Phrase("A table needs at least one row.", "拆單表至少要有一列。")
CHANGED_ON_DISK = Phrase(
    "The table has changed in its file. Saving will replace that change.",
    "檔案裡的拆單表已被改動，儲存會蓋掉那些改動。",
)
DROPPED = Phrase(
    "Row {number} is dropped, and no row waits for it. No file is deleted.",
    "已刪除第 {number} 列，其他列不再等它。工單檔案不受影響。",
)
TAKEN_FROM = Phrase(
    "{ticket} was in row {number}, which now has no ticket.", "{ticket} 原本在第 {number} 列，那一列現在沒有工單了。"
)
HAS_A_ROW = Phrase("{ticket} has this row already.", "{ticket} 已經在這一列。")
NOT_SAVED = Phrase("Not saved: break the cycle first.", "尚未儲存：請先解開循環。")

PICK_FOR_ROW = Phrase("Ticket for row {number}", "第 {number} 列的工單")
PICK_TO_ADD = Phrase("Ticket to add", "要加入的工單")
NO_TICKETS = Phrase("No ticket is free. Go back and press n to write one.", "沒有可用的工單。請返回後按 n 寫一張新的。")
IN_ROW = Phrase("in row {number}", "在第 {number} 列")
LIKELY = Phrase("★ likely", "★ 可能是")
NO_PLAN = Phrase("in no PLAN", "無 PLAN")

NEW_TICKET = Phrase("New ticket", "新工單")
NEW_TICKET_HINT = Phrase(
    "Its file is written at once, and stays even if the table is not saved.",
    "工單檔案會立刻寫入，即使拆單表沒有儲存也會保留。",
)
NEEDS_TITLE = Phrase("What row {number} waits for", "第 {number} 列的依賴")
NEEDS_HINT = Phrase(
    "Row numbers or IDs, such as 1, 3-5. Leave it empty for none.", "列號或工單 ID，例如 1, 3-5。沒有依賴就留白。"
)
BAD_NEEDS = Phrase(
    "Use the numbers of other rows, from 1 to {last}, or IDs.", "請填其他列的列號（1 到 {last}）或工單 ID。"
)
FILES = Phrase("Files that it may change, with commas between", "可以修改的檔案，以逗號分隔")
