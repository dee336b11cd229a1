"""What is said about choosing an agent, about what it may do, and about who pays for it."""

from tower_tui.wording import Phrase

# Choosing

NONE_INSTALLED = Phrase(
    "No agent is on PATH. Install one of {agents}, or pass --worker-cmd.",
    "PATH 上沒有任何 agent。請安裝 {agents} 其中之一，或指定 --worker-cmd。",
)
SEVERAL_INSTALLED = Phrase(
    "Several agents are installed. Choose with {choices}.", "已安裝多個 agent。請用 {choices} 選擇。"
)
UNKNOWN = Phrase(
    "{source} is `{name}`, but must be one of {agents}. For any other, pass --acp-cmd or --worker-cmd.",
    "{source} 是 `{name}`，但必須是 {agents} 其中之一。其他程式請用 --acp-cmd 或 --worker-cmd。",
)
NOT_INSTALLED = Phrase(
    "{source} is `{name}`, which is not on PATH. Install it, or pass --worker-cmd.",
    "{source} 是 `{name}`，但它不在 PATH 上。請安裝它，或指定 --worker-cmd。",
)
COMMAND_NOT_FOUND = Phrase(
    "The worker command `{name}` is not on PATH, or cannot be run. Install it or give its path.",
    "Worker 命令 `{name}` 不在 PATH 上或無法執行。請安裝它，或給出完整路徑。",
)
NOT_IN_BAT = Phrase(
    "BAT cannot start {agent}. Choose another agent, or pass --backend process.",
    "BAT 無法啟動 {agent}。請改用其他 agent，或指定 --backend process。",
)
WILL_ASK_FOR_TRUST = Phrase(
    "{agent} will wait to be told that it may trust this folder. Run it here once, and answer.",
    "{agent} 會先詢問是否信任這個資料夾。請在這裡執行它一次並回答。",
)

# Why the tower cannot tell that a worker waits

COMMAND_IS_SILENT = Phrase(
    "A --worker-cmd does not say when it waits for a person. Use --agent or --acp-cmd.",
    "--worker-cmd 不會告知它何時在等人。請改用 --agent 或 --acp-cmd。",
)
OWN_FLAGS_REFUSE = Phrase(
    "With no terminal, Claude Code refuses what your own flags do not allow. "
    "Take the permission flags out of --agent-args, and the tower sets them.",
    "沒有終端機時，你的參數沒有允許的操作，Claude Code 都會拒絕。從 --agent-args 移除權限參數，塔台就會代為設定。",
)
OWN_SETTINGS = Phrase(
    "Your --settings takes the place of the tower's hooks. Move it to .claude/settings.local.json.",
    "你的 --settings 取代了塔台的 hooks。請把它移到 .claude/settings.local.json。",
)
BARE = Phrase(
    "--bare and --safe-mode turn Claude Code's hooks off. Take the flag out of --agent-args.",
    "--bare 與 --safe-mode 會關閉 Claude Code 的 hooks。請從 --agent-args 移除。",
)
HOOKS_DISABLED = Phrase(
    "Claude Code's settings turn its hooks off. Take `disableAllHooks` out of them.",
    "Claude Code 的設定關閉了 hooks。請移除 `disableAllHooks`。",
)
CODEX_NEVER_WAITS = Phrase(
    "With no terminal Codex never waits for a person. What its sandbox refuses is shown.",
    "沒有終端機時 Codex 不會等人，被沙箱拒絕的操作會列出來。",
)
CODEX_HOOKS_OFF = Phrase(
    "Codex's hooks are off. Take `hooks = false` out of its config.toml.",
    "Codex 的 hooks 已關閉。請從它的 config.toml 移除 `hooks = false`。",
)
CODEX_HOOKS_UNTRUSTED = Phrase(
    "Codex does not trust the tower's hooks yet. Attach to the first worker with w, and trust them once.",
    "Codex 還不信任塔台的 hooks。請按 w 進入第一個 Worker，信任一次即可。",
)

# What a worker may do

UNCONFINED = Phrase(
    "Whatever you may do: the tower does not confine a --worker-cmd.", "與你相同：塔台不會限制 --worker-cmd。"
)
AS_ITS_SETTINGS_ALLOW = Phrase(
    "Whatever {agent}'s own settings and your --agent-args allow.", "依 {agent} 自己的設定與你的 --agent-args。"
)
AS_BAT_ALLOWS = Phrase("Whatever BAT's settings for its agent allow.", "依 BAT 對它的 agent 的設定。")
READ_AND_REPORT = Phrase(
    "Read the project and report{more}. Anything else {rest}.", "讀取專案並回報{more}。其餘一律{rest}。"
)
READ_IN_SANDBOX = Phrase(
    "Read, in {agent}'s sandbox. Anything else {rest}.", "在 {agent} 的沙箱中讀取。其餘一律{rest}。"
)
WORK_IN_SANDBOX = Phrase(
    "Edit and commit in its own folder, run any command in {agent}'s sandbox{more}. Anything else {rest}.",
    "在自己的資料夾編輯、提交，並在 {agent} 的沙箱中執行任何命令{more}。其餘一律{rest}。",
)
WORK_WITHOUT_SANDBOX = Phrase(
    "Edit and commit in its own folder, run the project's checks{more}. Anything else {rest}. No sandbox confines it.",
    "在自己的資料夾編輯、提交，並執行專案的檢查{more}。其餘一律{rest}。沒有沙箱限制它。",
)
ONLY_WHAT_IT_ASKS = Phrase("The tower judges only what {agent} asks about.", "塔台只能審核 {agent} 主動詢問的操作。")
AND_RUN = Phrase(", and run {commands}", "，也可以執行 {commands}")
IS_REFUSED = Phrase("is refused", "拒絕")
COMES_TO_YOU = Phrase("comes to you", "先問你")
IS_ASKED_IN_ITS_WINDOW = Phrase("is asked in its window", "在它的視窗詢問")

# Who pays

PAID_BY_SUBSCRIPTION = Phrase("{agent} runs on your subscription.", "{agent} 使用你的訂閱。")
KEY_WITHHELD = Phrase(
    "{agent} runs on your subscription. It is not given {variable}, which you have not approved in it.",
    "{agent} 使用你的訂閱。你沒有在它裡面核准 {variable}，所以不會交給它。",
)
PAID_BY_KEY = Phrase("{agent} is billed by use, through {source}.", "{agent} 依用量計費，經由 {source}。")
KEY_BEFORE_SUBSCRIPTION = Phrase(
    "{agent} is billed by use, through {source}, and not to your subscription.",
    "{agent} 依用量計費，經由 {source}，不使用你的訂閱。",
)
PAID_TO_PROVIDER = Phrase(
    "{agent} uses the provider `{provider}` from its settings, and no subscription.",
    "{agent} 使用設定中的供應商 `{provider}`，不使用訂閱。",
)
PAID_BY_ITS_LOGIN = Phrase("{agent} is billed to its own login.", "{agent} 的費用記在它自己登入的帳號。")
MAY_BE_PAID_BY_KEY = Phrase(
    "{agent} is billed to its own login, or by use through {source}, which is set.",
    "{agent} 的費用記在它自己登入的帳號，或經由已設定的 {source} 依用量計費。",
)
