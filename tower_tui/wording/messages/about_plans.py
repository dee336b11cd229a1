"""What is said while a plan file is read, and by the planner."""

from tower_tui.wording import Phrase

UNCLEAR = Phrase(
    "{name}, line {line}: it is unclear what the tasks are. It can be read as:",
    "{name} 第 {line} 行：無法確定哪些是任務。可以這樣讀：",
)
A_READING = Phrase(
    "  --format {format}: {count}, the first `{first}`", "  --format {format}：{count} 項，第一項是 `{first}`"
)
HOW_TO_SETTLE = Phrase(
    "Choose one with --format, or pass --planner to have the agent read it.",
    "請用 --format 選一種，或加上 --planner 讓 agent 來讀。",
)
CHOOSE_A_READING = Phrase(
    "It is unclear what the tasks of {name} are. It can be read in these ways:",
    "無法確定 {name} 的任務是哪些。可以有這幾種讀法：",
)
READINGS = {
    "todo": Phrase("[{number}] The list ({count})", "[{number}] 清單：{count} 項"),
    "headings": Phrase("[{number}] The sections ({count})", "[{number}] 章節：{count} 項"),
    "table": Phrase("[{number}] The table ({count})", "[{number}] 表格：{count} 項"),
}
WHICH_READING = Phrase(
    "Type a number, or p to have the agent read it, or nothing to stop: ",
    "請輸入編號；輸入 p 讓 agent 來讀；留空則結束：",
)
BAD_CHOICES = Phrase(
    "The PLAN's `tower_choices` cannot be read. Remove that line, and choose again.",
    "無法讀取 PLAN 的 `tower_choices`。請刪除那一行，再重新選擇。",
)
SUMMARY = Phrase("Read {name} as {format}: {counts}.", "{name} 以 {format} 格式讀取：{counts}。")
ONE_TASK = Phrase("1 task", "1 項任務")
TASKS = Phrase("{count} tasks", "{count} 項任務")
COUNT = Phrase("{count} {state}", "{count} 項{state}")
NOT_RUN = Phrase("{count} not run ({state})", "{count} 項不執行（{state}）")
STATES = {
    name: Phrase(name, chinese)
    for name, chinese in {
        "done": "已完成",
        "to run": "要執行",
        "optional": "選做",
        "cancelled": "已取消",
        "on hold": "暫緩",
        "needs a task on hold": "所需的任務暫緩",
        "in review": "審查中",
        "container": "上層項目",
        "part of its parent": "屬於上層任務",
        "a check, not work": "檢查項目，不是工作",
        "repeated": "重複",
        "listed as done": "列在已完成之下",
        "set aside": "計畫擱置",
        "for a person": "需要由人來做",
        "waits for a person": "等人做完",
        "turned off": "已關閉",
        "done, says the planner": "規劃者認為已完成",
        "no task, says the planner": "規劃者認為不是任務",
    }.items()
}

PLANNER_READS = Phrase(
    "The planner is reading the plan and the repository. This may take some minutes.",
    "規劃者正在閱讀計畫和儲存庫，可能需要幾分鐘。",
)
PLANNER_FAILED = Phrase(
    "The planner's second proposal cannot be used either, so nothing was changed:\n{problems}",
    "規劃者的第二份提案也無法使用，因此沒有做任何變更：\n{problems}",
)
TOO_LONG_TO_PLAN = Phrase(
    "{name} has too many tasks for the planner. Split it, or leave out --planner.",
    "{name} 的任務太多，規劃者無法處理。請拆分計畫，或不要加 --planner。",
)
PLAN_CHANGED = Phrase(
    "{name} has changed since the planner read it, so it is read plainly. --planner asks again.",
    "規劃者讀過之後 {name} 已有變更，所以改用一般讀法。加上 --planner 可再問一次。",
)
PLAN_CHANGED_UNREADABLE = Phrase(
    "{name} has changed since the planner found its tasks. Pass --planner to ask again, or choose a --format.",
    "規劃者找出任務之後 {name} 已有變更。請加上 --planner 再問一次，或用 --format 指定格式。",
)
NO_PLAIN_READING = Phrase(
    "The planner found the tasks; the file has no plain reading to compare them with.",
    "任務由規劃者找出；這個檔案沒有一般讀法可供比對。",
)
PLANNER_ADDS = Phrase(
    "The planner finds tasks that the plain reading lacks: {tasks}.", "規劃者找到一般讀法沒有的任務：{tasks}。"
)
PLANNER_ABSORBS = Phrase(
    "The planner takes these as parts of its own tasks: {tasks}.", "規劃者把這些併入它找到的任務：{tasks}。"
)
PLANNER_CHANGES = Phrase(
    "With the planner, {tasks}: {new} (plainly: {old}).", "依規劃者，{tasks}：{new}（一般讀法：{old}）。"
)
PLANNER_GROUPS = Phrase(
    "The planner's tickets: {count} (plainly: {before}).", "規劃者分成 {count} 張工單（一般讀法：{before} 張）。"
)
PLANNER_FREES = Phrase("With the planner, these wait for less: {tasks}.", "依規劃者，這些任務要等的變少了：{tasks}。")
LEFT_OPEN = Phrase("The plan leaves open: {question}", "計畫尚未說明：{question}")
YOUR_ANSWER = Phrase("Your answer, or nothing to leave it to the workers: ", "請輸入回答；留空則交給 worker 判斷：")
NO_PLAN_FILE = Phrase("{plan} does not run a plan file.", "{plan} 不是由計畫檔執行的。")
PLAN_IS_OPEN = Phrase(
    "{plan} is open, and is not changed under its workers.", "{plan} 已開啟，不會在 worker 執行時變更。"
)
