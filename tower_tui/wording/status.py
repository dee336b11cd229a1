"""What needs the operator, what is running and what comes next."""

from tower_tui.wording import Phrase

INTERRUPTED = Phrase("🛑 YOLO PAUSED — interrupted by you", "🛑 YOLO PAUSED — 使用者中斷")
INTERRUPTED_BY_HAND = Phrase("🛑 Paused — interrupted by you", "🛑 已暫停 — 使用者中斷")
PAUSED = Phrase("nothing new is launched", "不再派發新工單")
STOPPED = Phrase("launches, merges and answers are held", "派發、合併與代決都已停住")
PUT_ASIDE = Phrase("put aside and not sent: {tickets}", "已擱置 {tickets}，命令尚未送出")
TO_CONTINUE = Phrase("{resume} to continue", "按 {resume} 繼續")
TO_DECIDE = Phrase("{decisions} to decide", "按 {decisions} 決定")
MORE_DECISIONS = Phrase("{count} more", "另有 {count} 項")
WAITING = Phrase(
    "⚠ YOLO breakpoint D (no pause) — {title} is waiting for you", "⚠ YOLO 斷點 D（不暫停）— {title} 在等你回答"
)
WAITING_BY_HAND = Phrase("⚠ Breakpoint D — {title} is waiting for you", "⚠ 斷點 D — {title} 在等你回答")
TO_ENTER = Phrase("{attach} to enter", "按 {attach} 進入")
OTHER_BRANCH = Phrase("⚠ Another branch is checked out", "⚠ 目前在別的分支上")
SLOW = Phrase("⚠ slow: {tickets}", "⚠ 偏慢：{tickets}")
FAILING = Phrase("✗ Failed {count}× and will be tried again", "✗ 已失敗 {count} 次，稍後重試")
LINK_DOWN = Phrase(
    "⚠ The link to {backend} is down; following the ticket files", "⚠ 與 {backend} 的連線中斷，改以工單檔案為準"
)
COMMAND = Phrase("▶ Start {ticket} yourself:", "▶ 請自行啟動 {ticket}：")
TO_COPY = Phrase("{copy} to copy", "按 {copy} 複製")
MORE = Phrase("(+{count} more)", "（另有 {count} 則）")

COMPLETE = Phrase("✅ {plan} all tickets are done → yolo has ended", "✅ {plan} 所有工單完成 → yolo 流程結束")
COMPLETE_BY_HAND = Phrase("✅ {plan} all tickets are done", "✅ {plan} 所有工單完成")
COUNTDOWN = Phrase("🤖 YOLO: {after}→ dispatching {ticket}", "🤖 YOLO: {after}→ 自動派發下一張 {ticket}")
TO_REVIEW = Phrase("{review} to review", "按 {review} 檢閱成果")
QUEUED = Phrase("then {plans}", "之後執行 {plans}")
TO_PAUSE = Phrase("{pause} to pause", "按 {pause} 暫停")
ALL_WELL = Phrase("✓ Nothing needs you", "✓ 目前不需要你")
YOUR_TURN = Phrase("▶ Your turn", "▶ 輪到你了")
TO_DISPATCH = Phrase("{dispatch} dispatches the selected row", "按 {dispatch} 派發選取的那一列")
RUNNING = Phrase("running {tickets}", "執行中 {tickets}")
FINISHING = Phrase("testing or merging {tickets}", "測試或合併中 {tickets}")
NOTHING_RUNS = Phrase("nothing is running", "沒有工單在執行")
NEXT = Phrase("next {name}: {why}", "下一張 {name}：{why}")
AFTER_PAUSE = Phrase("ready, once the pause is over", "暫停結束後即可派發")
AFTER_APPROVAL = Phrase("no ticket yet; a proposal waits", "還沒有工單，提案等你核准")

DECISION_WAITS = Phrase("It opens when you have finished here.", "等你完成目前的操作後就會開啟。")
