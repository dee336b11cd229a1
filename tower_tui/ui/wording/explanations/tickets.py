"""In Chinese, what the tower says about tickets, tables and the configuration."""

CHINESE = {
    "gives no status; write `status:` in frontmatter at the very top, or `- **狀態**：`": (
        "沒有寫狀態；請在檔案最上方的 frontmatter 寫 `status:`，或加一行 `- **狀態**：`"
    ),
    "gives `status` more than once; keep one": "`status` 寫了不只一次；請只留一個",
    'has the unknown status "{}"; use one of Control Tower\'s, such as PENDING': (
        "的狀態「{0}」無法辨識；請用 Control Tower 的狀態，例如 PENDING"
    ),
    'has `isolation` set to "{}"; write `worktree`, or remove the key': (
        "的 `isolation` 是「{0}」；請改成 `worktree` 或移除這個欄位"
    ),
    "shares its ID with {}; rename or remove all but one": "與 {0} 的 ID 相同；請改名或只留一個",
    "is named {} but has the id {}; rename the file or correct the id": "的檔名是 {0}，id 卻是 {1}；請改檔名或修正 id",
    "is over the limit of 2 MiB; move some of its text to another file": "超過 2 MiB 的上限；請把部分內容移到別的檔案",
    "cannot be read ({})": "無法讀取（{0}）",
    "is not UTF-8; save it as UTF-8": "不是 UTF-8；請另存為 UTF-8",
    "has frontmatter that is never closed; end it with a line of ---": "的 frontmatter 沒有結尾；請補上一行 ---",
    "has frontmatter that cannot be read at line {}:": "的 frontmatter 第 {0} 行無法判讀：",
    "YAML aliases are not allowed; write the value out, or quote it": "不能使用 YAML 別名；請直接寫出值，或加上引號",
    "YAML is nested over the limit of {} levels": "YAML 的巢狀超過 {0} 層的上限",
    "the YAML from here on holds a control character; remove it": "這之後的 YAML 含有控制字元；請移除",
    "write `key: value`, one on each line": "請每行寫一組 `key: value`",
    "has no file. Put it back.": "沒有檔案，請放回去。",
    "has no file": "沒有檔案",
    "its research ticket {} has no file": "研究工單 {0} 沒有檔案",
    "no research ticket holds a table for it": "沒有任何研究工單含有它的拆單表",
    "each hold a split table; name one as 關聯研究 in {}": "都含有拆單表；請在 {0} 指定其中一張為關聯研究",
    "has no ### 拆單建議摘要 in its report area": "的回報區沒有 ### 拆單建議摘要",
    "the table is over the limit of {} rows; split the PLAN": "拆單表超過 {0} 列的上限；請拆成多個 PLAN",
    "its tickets are over the limit of {} rows, so split the PLAN": "工單超過 {0} 列的上限，請拆成多個 PLAN",
    "the section has no table of #, 標題 and 依賴": "這個段落沒有含 #、標題、依賴三欄的表格",
    "the table has no column": "表格缺少欄位",
    "the table has no rows": "表格沒有任何一列",
    "the # cell is no row number": "# 欄不是列號",
    "a second row has the number": "有兩列的編號都是",
    "the row has more cells than the header; write a | in text as \\|": "這一列的欄數比表頭多；文字中的 | 請寫成 \\|",
    "has no table to add a row to. Restore it.": "沒有可以加列的拆單表，請先還原。",
    "would pass the limit of 2 MiB; move some of its text to another file": (
        "會超過 2 MiB 的上限；請把部分內容移到別的檔案"
    ),
    "is read-only; make it writable": "是唯讀的；請改為可寫入",
    "keeps changing; try again when its writer has finished": "一直在變動；請等寫入的程式結束後再試",
    "already exists and was left alone; move it away and try again": "已經存在，沒有更動它；請移走後再試",
    "has been moved or deleted; put it back in {}": "已被移動或刪除；請放回 {0}",
    "cannot be written ({});": "無法寫入（{0}）；",
    "check its folder's free space and permissions, and close programs that hold it": (
        "請檢查資料夾的空間與權限，並關閉佔用它的程式"
    ),
    "check its permissions, and close programs that hold it": "請檢查權限，並關閉佔用它的程式",
    "no status to change; give it a line `- **狀態**：PENDING`": "沒有可修改的狀態；請加一行 `- **狀態**：PENDING`",
    "A ticket needs a title": "工單需要標題",
    "was changed but not committed.": "已修改，但沒有提交。",
    "This line is ignored": "已略過這一行",
    "The file is ignored": "已略過這個檔案",
    "The YOLO history is not being written.": "目前無法寫入 YOLO 歷程。",
    "auto-session is now yolo in the config. To begin yolo, change the mode here or start again.": (
        "設定檔的 auto-session 已改為 yolo。要開始 yolo，請在這裡切換模式或重新啟動。"
    ),
    "the message is over the limit of 64 KiB": "訊息超過 64 KiB 的上限",
}

# The source puts these together from smaller pieces.
COMPOSED = {"Read {} as {}: {} tasks, {} done, {} to run": "以 {1} 格式讀取 {0}：共 {2} 項，{3} 項已完成，{4} 項待執行"}
