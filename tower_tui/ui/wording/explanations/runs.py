"""In Chinese, what the tower says about git, tests and the run itself."""

CHINESE = {
    "does not exist, or has no merge on it": "不存在，或上面沒有合併結果",
    "does not exist": "不存在",
    "is in progress in the project. Finish or abort it.": "正在專案中進行，請先完成或中止。",
    "is not checked out in the project. Switch back to it.": "不是專案目前的分支，請切換回去。",
    "git is holding {}. If no git is running, delete that file.": (
        "git 鎖住了 {0}。若沒有 git 在執行，請刪除那個檔案。"
    ),
    "kept moving. Try again when fewer commits are being made.": "一直在變動，請等提交較少時再試。",
    "There is no branch {}. Create it, or correct the ticket's merge_target.": (
        "沒有 {0} 這個分支。請建立它，或修正工單的 merge_target。"
    ),
    "No branch is checked out for isolated tickets to merge into. Check one out, or set their merge_target.": (
        "目前不在任何分支上，隔離的工單無處可合併。請切換到分支，或設定 merge_target。"
    ),
    "is not a git repository. Run `git init` and commit, or do without isolation.": (
        "不是 git 儲存庫。請執行 `git init` 並提交，或不要使用隔離。"
    ),
    "The git repository of {} has no commit yet. Make one, or do without isolation.": (
        "{0} 的 git 儲存庫還沒有 commit。請先提交，或不要使用隔離。"
    ),
    "was not found, or is not executable. Check its spelling and PATH.": "找不到或無法執行，請檢查拼字與 PATH。",
    "timed out after {} s and was ended.": "執行 {0} 秒後逾時，已被結束。",
    "exited with code {}.": "的結束代碼是 {0}。",
    "The setup command failed in {}. Correct it and try again.": "環境準備命令在 {0} 失敗。請修正後再試。",
    "has no diff of its own, because it has not run in a worktree (--isolate).": (
        "不是在 worktree 裡執行的（--isolate），所以沒有自己的差異。"
    ),
    "has nothing to merge.": "沒有可合併的內容。",
    "This PLAN has not run yet, so there is nothing to review.": "這個 PLAN 還沒執行過，沒有可檢閱的成果。",
    "is about to launch a worker. Pause it first.": "即將啟動 Worker，請先暫停。",
    "still has workers, merges or requests that the tower has to see to.": "還有 Worker、合併或請求要由塔台處理。",
    "Run `tower-tui run {}` until they are settled; `tower-tui pause` holds new ones.": (
        "請執行 `tower-tui run {0}` 直到處理完畢；`tower-tui pause` 可停止派發新的。"
    ),
    "This run was started with {}, and now goes on without. If that is wrong, quit and start again.": (
        "這次執行開始時有 {0}，現在沒有了。若不是你的本意，請離開後重新啟動。"
    ),
    ".tower/ was deleted, as `git clean -x` does. It was put back from its spare copy.": (
        ".tower/ 被刪除了（例如 `git clean -x`），已從備份還原。"
    ),
    "The webhook was not delivered: {}. Check its URL.": "webhook 沒有送達：{0}。請檢查網址。",
    "Check the disk's free space, and that the project's folders exist and may be written.": (
        "請檢查磁碟空間，以及專案的資料夾是否存在且可寫入。"
    ),
    "There is no --verify-cmd, so the night's work is merged without running any test.": (
        "沒有指定 --verify-cmd，整晚的成果將不經任何測試就合併。"
    ),
    'This project suggests --verify-cmd "{}".': '這個專案可以用 --verify-cmd "{0}"。',
    "Give it your tests' command.": "請給它你的測試命令。",
    "--budget counts only costs that are stated, and {}. Use --until to bound the run.": (
        "--budget 只計算有回報的費用，而 {0}。請用 --until 限制執行時間。"
    ),
    "a worker in BAT states no cost": "BAT 裡的 Worker 不回報費用",
    "a --worker-cmd states no cost unless it passes --cost to `tower-tui finish`": (
        "--worker-cmd 除非把 --cost 傳給 `tower-tui finish`，否則不回報費用"
    ),
    "Without --isolate, --verify-cmd cannot run while other workers share the checkout.": (
        "沒有 --isolate 時，只要還有別的 Worker 共用工作目錄，--verify-cmd 就無法執行。"
    ),
    "It waits for them, and a failure cannot be pinned on one ticket. Add --isolate.": (
        "它會等到它們結束，而且失敗時無法確定是哪張工單造成的。請加上 --isolate。"
    ),
    "Codex states no cost": "Codex 不回報費用",
    "The journal in .tower/ was gone, as after `git clean -x`. The run goes on from its spare copy.": (
        ".tower/ 裡的日誌不見了（例如 `git clean -x` 之後），已改用備份繼續。"
    ),
    "git could not sign the commit. Check user.signingkey, and that the key needs no passphrase typed.": (
        "git 無法簽署 commit。請檢查 user.signingkey，並確認金鑰不需要輸入密語。"
    ),
    "git does not know who you are. Set user.name and user.email with `git config`.": (
        "git 不知道你是誰。請用 `git config` 設定 user.name 與 user.email。"
    ),
    "A git hook refused the commit `{}`. If it is the message, set another with --merge-message.": (
        "git hook 拒絕了 commit `{0}`。若問題出在訊息，請用 --merge-message 另外指定。"
    ),
    "git could not make the commit `{}`.": "git 無法建立 commit `{0}`。",
    "The project was moved or copied. Its worktree {} was linked to it again.": (
        "專案被搬移或複製過，worktree {0} 已重新連結。"
    ),
    "The worktree of {} is gone. Renew the ticket to have it made again.": (
        "{0} 的 worktree 不見了。Renew 這張工單就會重建。"
    ),
    "The submodule {} is to be at {}, which no worktree or remote has.": (
        "submodule {0} 應該在 {1}，但沒有任何 worktree 或遠端有這個 commit。"
    ),
    "branch {}, at {}": "分支 {0}，位於 {1}",
    "a detached HEAD, at {}": "detached HEAD，位於 {0}",
    ", on no branch": "，不在任何分支上",
    ", which is on no branch": "，不在任何分支上",
    "the main checkout, uncommitted: ": "主工作目錄，尚未提交：",
}
