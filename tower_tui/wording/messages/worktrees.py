"""About getting a worktree ready, and about what a worker does outside it."""

from tower_tui.wording import Phrase

SET_UP_FAILED = Phrase(
    "The setup command failed in {folder}. Correct it and try again.\n{output}",
    "設定指令在 {folder} 失敗了。請修正後再試一次。\n{output}",
)
INSTALL_FAILED = Phrase(
    "The dependencies that the manifests in {folder} ask for could not be installed. "
    "Correct them, or give a --setup-cmd.\n{output}",
    "無法安裝 {folder} 的套件清單所要求的相依套件。請修正清單，或指定 --setup-cmd。\n{output}",
)
NOT_LOCKED = Phrase(
    "A lock file in {folder} could not be brought in line with its manifest.\n{output}",
    "無法依套件清單更新 {folder} 的鎖定檔。\n{output}",
)
NOT_COPIED = Phrase(
    "The checkout's ignored files and dependencies could not be copied to {folder}. {why}",
    "無法把主目錄中被忽略的檔案與相依套件複製到 {folder}。{why}",
)
NOT_UTF8 = Phrase(
    "{file} is not in UTF-8, so git cannot read it. Save it as UTF-8.",
    "{file} 不是 UTF-8，git 無法讀取。請改存成 UTF-8。",
)
NOT_THE_OPERATORS = Phrase(
    "{file} is a request ({kind}) that only you may make, in a folder where workers may write. It was dropped.",
    "{file} 是只有你能提出的要求（{kind}），卻放在 Worker 也能寫入的資料夾，已捨棄。",
)
