"""What the tower says about tickets, tables and the configuration."""

from tower_tui.wording import Phrase

PUT_IT_BACK = Phrase("{ticket} has no file. Put it back.", "{ticket} 沒有檔案，請放回去。")
NO_FILE = Phrase("{ticket} has no file", "{ticket} 沒有檔案")
NOT_COMMITTED = Phrase("{file} was changed but not committed. {why}", "{file} 已修改，但沒有提交。{why}")
NO_TABLE_TO_ADD_TO = Phrase(
    "{plan} has no table to add a row to. Restore it.", "{plan} 沒有可以加列的拆單表，請先還原。"
)
FILE_IGNORED = Phrase("{path}: {why}. The file is ignored", "{path}：{why}。已略過這個檔案")
FILE_IGNORED_AT = Phrase("{path}:{line}: {why}. The file is ignored", "{path}:{line}：{why}。已略過這個檔案")
LINE_IGNORED = Phrase(
    "{path}:{line}: {key} must be {expected}. This line is ignored",
    "{path}:{line}：{key} 必須是 {expected}。已略過這一行",
)
NO_STATUS_TO_CHANGE = Phrase(
    "no status to change; give it a line `- **狀態**：PENDING`", "沒有可修改的狀態；請加一行 `- **狀態**：PENDING`"
)
NO_TITLE = Phrase("A ticket needs a title", "工單需要標題")
NO_STATUS = Phrase(
    "gives no status; write `status:` in frontmatter at the very top, or `- **狀態**：`",
    "沒有寫狀態；請在檔案最上方的 frontmatter 寫 `status:`，或加一行 `- **狀態**：`",
)
TWO_STATUSES = Phrase("gives `status` more than once; keep one", "`status` 寫了不只一次；請只留一個")
UNKNOWN_STATUS = Phrase(
    'has the unknown status "{status}"; use one of Control Tower\'s, such as PENDING',
    "的狀態「{status}」無法辨識；請用 Control Tower 的狀態，例如 PENDING",
)
BAD_ISOLATION = Phrase(
    'has `isolation` set to "{value}"; write `worktree`, or remove the key',
    "的 `isolation` 是「{value}」；請改成 `worktree` 或移除這個欄位",
)
KEEPS_CHANGING = Phrase(
    "{file} keeps changing; try again when its writer has finished", "{file} 一直在變動；請等寫入的程式結束後再試"
)
ALREADY_EXISTS = Phrase(
    "{file} already exists and was left alone; move it away and try again", "{file} 已經存在，沒有更動它；請移走後再試"
)
CHECK_THE_FOLDER = Phrase(
    "check its folder's free space and permissions, and close programs that hold it",
    "請檢查資料夾的空間與權限，並關閉佔用它的程式",
)
UNWRITABLE = Phrase("{file} cannot be written ({why}); {fix}", "{file} 無法寫入（{why}）；{fix}")
MOVED = Phrase("{file} has been moved or deleted; put it back in {folder}", "{file} 已被移動或刪除；請放回 {folder}")
CHECK_PERMISSIONS = Phrase(
    "{why}; check its permissions, and close programs that hold it", "{why}；請檢查權限，並關閉佔用它的程式"
)
WOULD_BE_TOO_LARGE = Phrase(
    "{file} would pass the limit of 2 MiB; move some of its text to another file",
    "{file} 會超過 2 MiB 的上限；請把部分內容移到別的檔案",
)
READ_ONLY = Phrase("{file} is read-only; make it writable", "{file} 是唯讀的；請改為可寫入")
UNREADABLE = Phrase("cannot be read ({why})", "無法讀取（{why}）")
SHARES_ID = Phrase(
    "shares its ID with {files}; rename or remove all but one", "與 {files} 的 ID 相同；請改名或只留一個"
)
MISNAMED = Phrase(
    "is named {name} but has the id {id}; rename the file or correct the id",
    "的檔名是 {name}，id 卻是 {id}；請改檔名或修正 id",
)
TOO_LARGE = Phrase(
    "is over the limit of 2 MiB; move some of its text to another file", "超過 2 MiB 的上限；請把部分內容移到別的檔案"
)
NOT_UTF_8 = Phrase("is not UTF-8; save it as UTF-8", "不是 UTF-8；請另存為 UTF-8")
UNCLOSED_FRONTMATTER = Phrase(
    "has frontmatter that is never closed; end it with a line of ---", "的 frontmatter 沒有結尾；請補上一行 ---"
)
BAD_FRONTMATTER = Phrase(
    "has frontmatter that cannot be read at line {line}: {why}", "的 frontmatter 第 {line} 行無法判讀：{why}"
)
NO_MAPPING = Phrase("write `key: value`, one on each line", "請每行寫一組 `key: value`")
CONTROL_CHARACTER = Phrase(
    "the YAML from here on holds a control character; remove it", "這之後的 YAML 含有控制字元；請移除"
)
NO_ALIASES = Phrase(
    "YAML aliases are not allowed; write the value out, or quote it", "不能使用 YAML 別名；請直接寫出值，或加上引號"
)
TOO_DEEP = Phrase("YAML is nested over the limit of {most} levels", "YAML 的巢狀超過 {most} 層的上限")
TOO_MANY_TICKETS = Phrase(
    "; its tickets are over the limit of {most:,} rows, so split the PLAN",
    "；工單超過 {most:,} 列的上限，請拆成多個 PLAN",
)
RIVAL_TABLES = Phrase(
    "{tickets} each hold a split table; name one as 關聯研究 in {plan}",
    "{tickets} 都含有拆單表；請在 {plan} 指定其中一張為關聯研究",
)
NO_SECTION = Phrase("{file} has no ### 拆單建議摘要 in its report area", "{file} 的回報區沒有 ### 拆單建議摘要")
NO_RESEARCH_FILE = Phrase("its research ticket {ticket} has no file", "研究工單 {ticket} 沒有檔案")
NO_RESEARCH = Phrase("no research ticket holds a table for it", "沒有任何研究工單含有它的拆單表")
NO_TABLE = Phrase("{plan} has no ## {heading}, and {lack}", "{plan} 沒有 ## {heading}，而且{lack}")
TOO_MANY_ROWS = Phrase(
    "{place}: the table is over the limit of {most:,} rows; split the PLAN",
    "{place}：拆單表超過 {most:,} 列的上限；請拆成多個 PLAN",
)
NO_TABLE_IN_SECTION = Phrase(
    "{place}: the section has no table of #, 標題 and 依賴", "{place}：這個段落沒有含 #、標題、依賴三欄的表格"
)
NO_COLUMN = Phrase("{place}: the table has no column {columns}", "{place}：表格缺少欄位 {columns}")
NO_ROWS = Phrase("{place}: the table has no rows", "{place}：表格沒有任何一列")
NO_ROW_NUMBER = Phrase("{path}:{line}: the # cell is no row number", "{path}:{line}：# 欄不是列號")
SAME_ROW_NUMBER = Phrase(
    "{path}:{line}: a second row has the number {number}", "{path}:{line}：有兩列的編號都是 {number}"
)
TOO_MANY_CELLS = Phrase(
    "{path}:{line}: the row has more cells than the header; write a | in text as \\|",
    "{path}:{line}：這一列的欄數比表頭多；文字中的 | 請寫成 \\|",
)
