"""Warnings at a start, about what the run will not be able to prove or to count."""

from tower_tui.wording import Phrase

NONE_FOUND = Phrase(
    "No test command was found in the project, so nothing can check the night's work. Name one with --verify-cmd.",
    "在專案裡找不到測試指令，整晚的成果將無從檢查。請用 --verify-cmd 指定。",
)
CHECKOUT_IS_SHARED = Phrase(
    "Without --isolate, --verify-cmd cannot run while other workers share the checkout. It waits for them, "
    "and a failure cannot be pinned on one ticket. Add --isolate.",
    "沒有 --isolate 時，只要還有別的 Worker 共用工作目錄，--verify-cmd 就無法執行。"
    "它得等它們結束，失敗時也無法歸咎於哪一張工單。請加上 --isolate。",
)
COST_UNCOUNTED = Phrase(
    "--budget counts only costs that are stated, and {why}. Use --until to bound the run.",
    "--budget 只計算有回報的費用，而{why}。請用 --until 限制這次執行。",
)
