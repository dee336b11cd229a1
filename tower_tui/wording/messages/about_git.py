"""What the tower says about git, worktrees and the commands that it runs there."""

from tower_tui.wording import Phrase

NO_TARGET = Phrase(
    "No branch is checked out for isolated tickets to merge into. Check one out, or set their merge_target.",
    "目前不在任何分支上，隔離的工單無處可合併。請切換到分支，或設定 merge_target。",
)
LOCKED = Phrase(
    "git is holding {lock}. If no git is running, delete that file.",
    "git 鎖住了 {lock}。若沒有 git 在執行，請刪除那個檔案。",
)
IN_PROGRESS = Phrase(
    "A {operation} is in progress in the project. Finish or abort it.", "專案中正在進行 {operation}，請先完成或中止。"
)
NOT_CHECKED_OUT = Phrase(
    "{branch} is not checked out in the project. Switch back to it.", "{branch} 不是專案目前的分支，請切換回去。"
)
KEPT_MOVING = Phrase(
    "{branch} kept moving. Try again when fewer commits are being made.", "{branch} 一直在變動，請等提交較少時再試。"
)
NO_IDENTITY = Phrase(
    "git does not know who you are. Set user.name and user.email with `git config`.",
    "git 不知道你是誰。請用 `git config` 設定 user.name 與 user.email。",
)
NOT_SIGNED = Phrase(
    "git could not sign the commit. Check user.signingkey, and that the key needs no passphrase typed.",
    "git 無法簽署 commit。請檢查 user.signingkey，並確認金鑰不需要輸入密語。",
)
HOOK_REFUSED = Phrase(
    "A git hook refused the commit `{message}`. If it is the message, set another with --merge-message.",
    "git hook 拒絕了 commit `{message}`。若問題出在訊息，請用 --merge-message 另外指定。",
)
NO_COMMIT_MADE = Phrase("git could not make the commit `{message}`.", "git 無法建立 commit `{message}`。")
NO_BRANCH = Phrase(
    "There is no branch {branch}. Create it, or correct the ticket's merge_target.",
    "沒有 {branch} 這個分支。請建立它，或修正工單的 merge_target。",
)
NO_COMMIT_YET = Phrase(
    "The git repository of {root} has no commit yet. Make one, or do without isolation.",
    "{root} 的 git 儲存庫還沒有 commit。請先提交，或不要使用隔離。",
)
NO_REPOSITORY = Phrase(
    "{root} is not a git repository. Run `git init` and commit, or do without isolation.",
    "{root} 不是 git 儲存庫。請執行 `git init` 並提交，或不要使用隔離。",
)
ON_BRANCH = Phrase("branch {branch}, at {commit}", "分支 {branch}，位於 {commit}")
DETACHED = Phrase("a detached HEAD, at {commit}", "detached HEAD，位於 {commit}")
LOOSE_COMMIT = Phrase("commit {commit}, on no branch", "commit {commit}，不在任何分支上")
LEFT_COMMIT = Phrase("commit {commit}, which is on no branch", "commit {commit}，不在任何分支上")
IN_THE_CHECKOUT = Phrase("the main checkout, uncommitted: {files}", "主工作目錄，尚未提交：{files}")
NO_SUBMODULE_COMMIT = Phrase(
    "The submodule {name} is to be at {commit}, which no worktree or remote has.",
    "submodule {name} 應該在 {commit}，但沒有任何 worktree 或遠端有這個 commit。",
)
WORKTREE_GONE = Phrase(
    "The worktree of {ticket} is gone. Renew the ticket to have it made again.",
    "{ticket} 的 worktree 不見了。Renew 這張工單就會重建。",
)
RELINKED = Phrase(
    "The project was moved or copied. Its worktree {tree} was linked to it again.",
    "專案被搬移或複製過，worktree {tree} 已重新連結。",
)
NO_MERGE_BRANCH = Phrase(
    "the ct-merge/ branch of {ticket} does not exist, or has no merge on it",
    "{ticket} 的 ct-merge/ 分支不存在，或上面沒有合併結果",
)
BRANCH_GONE = Phrase("the branch of {ticket} does not exist", "{ticket} 的分支不存在")
