"""Alerts, and what is said about a phone, the background and sleep."""

from tower_tui.wording import Phrase

HEADLINE = Phrase("{name}: {task}", "{name}：{task}")
FACT = Phrase("{label}: {text}", "{label}：{text}")
AT_THE_TOWER = Phrase("{option} (only at the tower)", "{option}（只能在塔台選）")
MORE_OPTIONS = Phrase("More options for {headline}", "其他選項：{headline}")
MORE_DECISIONS = Phrase(
    "{count} more decisions wait for you. See tower-tui status", "還有 {count} 個決策在等你。請看 tower-tui status"
)
WORKER_WAITS = Phrase("{task} waits for you in {tab} ({reason})", "{task} 在 {tab} 等你（{reason}）")
OUTAGE = Phrase("{agent} cannot reach its service, so {task} waits", "{agent} 連不上它的服務，所以 {task} 在等待")
ALL_DONE = Phrase("all tickets are done", "所有工單都完成了")
TOTALS = Phrase(
    "the run {ending}: {done} of {rows} tickets done, {merged} merged, {repairs} repair{repairs_s}, "
    "{decisions} decision{decisions_s} open, {hours} h {minutes} min{cost}. See tower-tui report",
    "執行{ending}：{rows} 張工單完成 {done} 張，合併 {merged} 張，修復 {repairs} 次，"
    "{decisions} 個決策未決，{hours} 小時 {minutes} 分{cost}。請看 tower-tui report",
)
COST = Phrase(", ${dollars:.2f}", "，${dollars:.2f}")
FAILED = Phrase("has stopped on an error", "因錯誤而停止")
COMPLETE = Phrase("is complete", "已完成")
WAITS = Phrase("waits for you", "在等你")
INTERRUPTED = Phrase("was interrupted", "被中斷")

PRESSED = Phrase("Decision {id} was answered from a phone: {option}.", "決策 {id} 已由手機回答：{option}。")
CANNOT_LISTEN = Phrase(
    "Answers from a phone cannot be read: {why}. The tower keeps trying.", "讀不到手機的答覆：{why}。塔台會繼續嘗試。"
)
ANSWERS_NEED_NTFY = Phrase(
    "--webhook-answers needs an ntfy topic: pass --webhook SERVER/TOPIC, with --webhook-format ntfy unless the "
    "server's name begins with `ntfy.`. `tower-tui phone` helps you to one.",
    "--webhook-answers 需要 ntfy 主題：請給 --webhook SERVER/TOPIC；伺服器名稱不是以 `ntfy.` 開頭時，"
    "再加上 --webhook-format ntfy。`tower-tui phone` 可以幫你建立。",
)
GUESSABLE_TOPIC = Phrase(
    "The ntfy topic is short enough to guess, and whoever knows it can answer. `tower-tui phone` makes a random one.",
    "ntfy 主題短到猜得出來，而知道它的人都能回答。`tower-tui phone` 可以產生隨機的主題。",
)
NEW_TOPIC = Phrase(
    "Here is a random topic. Keep it secret: whoever knows it can read the alerts and press their buttons.\n\n"
    "  1. In the ntfy app on your phone, subscribe to {topic} on {server}\n"
    "  2. Send it a test message:\n       tower-tui phone --webhook {url}\n"
    "  3. Start each night with:\n       --webhook {url}{format} --webhook-answers",
    "這是一個隨機主題。請保密：知道它的人都能讀通知、按按鈕。\n\n"
    "  1. 在手機的 ntfy app 訂閱 {server} 上的 {topic}\n"
    "  2. 送出測試訊息：\n       tower-tui phone --webhook {url}\n"
    "  3. 每晚啟動時加上：\n       --webhook {url}{format} --webhook-answers",
)
TEST_MESSAGE = Phrase("This is a test. Press the button to finish it.", "這是測試。按下按鈕即可完成。")
TEST_BUTTON = Phrase("It works", "收到了")
TEST_SENT = Phrase(
    "A test message was sent. Press its button within {seconds} seconds.",
    "測試訊息已送出。請在 {seconds} 秒內按下它的按鈕。",
)
TEST_PASSED = Phrase("The press arrived. Alerts and answers both work.", "收到按鈕了。通知和答覆都正常。")
TEST_UNANSWERED = Phrase(
    "No press arrived. If the phone showed no message, check its subscription. On a server with accounts, anyone "
    "must be allowed to write to the topic's name followed by -answers.",
    "沒有收到按鈕。若手機沒有顯示訊息，請檢查訂閱。伺服器有帳號時，必須允許任何人寫入主題名稱加上 -answers 的主題。",
)

CANNOT_STAY_AWAKE = Phrase(
    "This machine cannot be kept awake: {why}. If it can go to sleep, turn that off for the night.",
    "無法讓這台電腦保持清醒：{why}。如果它會進入睡眠，今晚請先關閉睡眠。",
)
NO_PROGRAM = Phrase("{program} was not found", "找不到 {program}")
REFUSED = Phrase("{program} was refused", "{program} 被拒絕")
