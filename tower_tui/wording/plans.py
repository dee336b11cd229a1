"""The words for choosing a PLAN, and for confirming its run."""

from tower_tui.wording import Phrase

TITLE = Phrase("Choose a PLAN", "選擇 PLAN")
OPEN_COUNT = Phrase("{open} open of {total}", "共 {total} 個，{open} 個未結案")
NO_TICKETS = Phrase("no tickets", "沒有工單")
NONE_HERE = Phrase("There is no PLAN in this project yet.", "這個專案還沒有任何 PLAN。")
FIRST_STEPS = {
    "tower-tui run tasks.md": Phrase(
        "Runs a plan that you already have, in any of the usual formats.", "執行你現有的計畫檔，常見的格式都可以。"
    ),
    'tower-tui new "Title" --goal "What you want"': Phrase(
        "Has the agent draft a PLAN and its tickets.", "請 agent 草擬 PLAN 與工單。"
    ),
    "tower-tui demo": Phrase("Runs a sample project. It needs no agent.", "執行範例專案，不需要任何 agent。"),
}

START_TITLE = Phrase("Start {plan}", "開始 {plan}")
MODE = Phrase("Mode", "模式")
UNATTENDED = Phrase("Unattended: what needs you waits, the rest goes on.", "無人值守：需要你的先擱著，其餘繼續。")
COMMANDS = {
    "worker": Phrase("Worker", "Worker"),
    "fallback": Phrase("Fallback", "備援 agent"),
    "setup": Phrase("Setup", "環境準備"),
    "verify": Phrase("Tests", "測試"),
    "review": Phrase("Reviewer", "審查"),
}
OTHER_COMMAND = Phrase("Also runs", "另外執行")
WHO_PAYS = Phrase("Who pays", "付費方式")
MAY_DO = Phrase("A worker may", "Worker 權限")
TARGET = Phrase("Target branch", "目標分支")
NO_TARGET = Phrase("none", "無")
ROWS = Phrase("Rows", "拆單表")
PROPOSED_ROWS = Phrase("Proposed rows, for you to approve later", "提案的拆單表（稍後由你核准）")
NO_ROWS = Phrase(
    "This PLAN has no table yet. You can make one on the dashboard.", "這個 PLAN 還沒有拆單表，可以進入儀表板後建立。"
)
START = Phrase("Start", "開始")
START_YOLO = Phrase("Opens the dashboard and begins to dispatch.", "開啟儀表板並開始自動派發。")
START_BY_HAND = Phrase("Opens the dashboard. Nothing runs until you dispatch it.", "開啟儀表板，由你派發後才會執行。")
CANNOT_START = Phrase("It cannot start until that is put right.", "要先排除上面的問題才能開始。")
NOT_YET = Phrase("Not while {plan} is under way.", "{plan} 還在進行，現在不能開始。")
QUEUE = Phrase("Run it next", "排在後面")
QUEUE_EFFECT = Phrase("Starts it when {plan} is complete.", "等 {plan} 完成後再開始。")
QUEUED = Phrase("{plan} will run next.", "{plan} 已排入佇列。")
CHANGE_MODE = Phrase("Change the mode", "變更模式")
ALL_MODES = Phrase("off, ask, on or yolo", "off、ask、on 或 yolo")
