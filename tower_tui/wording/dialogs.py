"""What the dialogs have in common, and what the smaller ones say."""

from tower_tui.model.modes import Mode
from tower_tui.wording import Phrase

CLOSE = Phrase("close", "關閉")
CANCEL = Phrase("cancel", "取消")
BACK = Phrase("back", "返回")
OPEN = Phrase("open", "開啟")
SELECT = Phrase("select", "選擇")
CONFIRM = Phrase("confirm", "確認")
SCROLL = Phrase("scroll", "捲動")
FILTER = Phrase("filter", "篩選")
LOADING = Phrase("Reading…", "讀取中…")
NO_MATCH = Phrase("Nothing matches the filter.", "沒有符合篩選的項目。")
READ_ONLY = Phrase("Watching only: nothing can be changed from here.", "唯讀模式：無法在這裡做任何更動。")
UNSAVED = Phrase(
    "Your changes are not saved. Press Escape again to drop them.", "變更尚未儲存。再按一次 Esc 放棄變更。"
)
SELECT_FIRST = Phrase("Select an option first, with its letter or the arrows.", "請先用字母或方向鍵選擇一個選項。")

LATER = Phrase("later", "稍後")
VIEW_TICKET = Phrase("view", "檢視")
VIEW_DIFF = Phrase("diff", "差異")
LIST_DECISIONS = Phrase("list", "所有決定")
OTHERS_OPEN = Phrase("{count} more waiting", "另有 {count} 項待決定")
NO_LONGER_OPEN = Phrase(
    "That decision is no longer open, so your answer was not sent.", "這項決定已經不在了，你的答覆沒有送出。"
)
WHICH_TICKET = Phrase("Which ticket?", "哪一張工單？")
WHICH_TICKET_HINT = Phrase(
    "{option} applies to one ticket, and it could be any of these.",
    "「{option}」只套用到一張工單，以下每一張都有可能。",
)

NEXT_FIELD = Phrase("next field", "下一欄")
SUBMIT = Phrase("done", "送出")
NEW_LINE = Phrase("new line", "換行")
NEEDS_TEXT = Phrase("Type something first.", "請先輸入內容。")
RENEW_TITLE = Phrase("Renew {ticket}", "Renew {ticket}")
RENEW_HINT = Phrase(
    "A new worker takes the ticket up again. What you write here is added to the ticket; it may be left empty.",
    "新的 Worker 會接手這張工單。這裡寫的指示會補進工單，也可以留白。",
)
INSTRUCTIONS = Phrase("Instructions", "指示")
ANSWER_TITLE = Phrase("Answer {ticket}", "答覆 {ticket}")
REFUSAL_TITLE = Phrase("Refuse the request of {ticket}", "拒絕 {ticket} 的要求")
REFUSAL = Phrase("Why, or what to do instead (may be left empty)", "原因，或該怎麼做（可以留白）")
ANSWER = Phrase("Your answer", "你的答覆")

DIFF_TITLE = Phrase("The changes of {ticket}", "{ticket} 的變更")
NO_DIFF = Phrase("Its branch has no committed change.", "它的分支上沒有已提交的變更。")
NEXT_FILE = Phrase("next file", "下一個檔案")
FRONTMATTER = Phrase("Frontmatter", "檔頭欄位")
REPORT = Phrase("report", "跳到回報區")
EDIT_FILE = Phrase("editor", "用編輯器開啟")
NO_EDITOR = Phrase(
    "Cannot run the editor {error}. Set VISUAL or EDITOR.", "無法執行編輯器 {error}。請設定 VISUAL 或 EDITOR。"
)
NO_SUSPEND = Phrase(
    "This terminal cannot be handed to an editor. Open {path} yourself.",
    "這個終端機無法交給編輯器，請自行開啟 {path}。",
)

MODE_TITLE = Phrase("Mode", "模式")
MODE_NOW = Phrase("The mode is {mode}.", "目前是 {mode} 模式。")
LEAVING_YOLO = Phrase("Leaving yolo ends the run; its workers go on.", "離開 yolo 會結束這次執行，Worker 不受影響。")
MODES = {
    Mode.OFF: Phrase("You pick each ticket, and start its worker yourself.", "你選工單，也由你自己啟動 Worker。"),
    Mode.ASK: Phrase("You pick each ticket, and confirm its launch.", "你選工單，確認後才派發。"),
    Mode.ON: Phrase("You pick each ticket, and it is launched at once.", "你選工單，選了立刻派發。"),
    Mode.YOLO: Phrase("The tower runs the table, and stops at breakpoints.", "塔台照表自動派發，遇到斷點才停。"),
}

VIEW_OUTPUT = Phrase("test output", "測試輸出")
OUTPUT_TITLE = Phrase("The whole output of the tests", "完整的測試輸出")
TO_THE_END = Phrase("to the end", "跳到結尾")
VIEW_TEST_CHANGES = Phrase("old/new tests", "新舊測試")
TEST_CHANGES_TITLE = Phrase("The tests before (-) and after (+)", "修改前（-）與修改後（+）的測試")
