"""The headings and labels that are both written and read."""

from tower_tui.tickets.wording.phrase import Phrase

TASK = Phrase("任務指令", "Task")
CONTEXT = Phrase("輸入上下文", "Context")
CRITERIA = Phrase("驗收條件", "Acceptance criteria")
DESCRIPTION = Phrase("描述", "Description")
TABLE = Phrase("拆單總表", "Ticket table")

# What the tower adds
ADDENDUM = Phrase("塔台補充", "From the tower")
CLOSING = Phrase("塔台收尾補記", "Closing note from the tower")
AS_LEFT = Phrase("塔台補充（無法判讀的工單原文）", "From the tower (the unreadable ticket, as it was left)")
TIME = Phrase("**時間**：", "**Time**: ")
ANSWER = Phrase("塔台答覆", "Answer to")

# The report area
REPORT = Phrase("回報區", "Report")
QUESTIONS = Phrase("待塔台決策", "Questions for the tower")
STATUS = Phrase("完成狀態", "Final status")
SUMMARY = Phrase("產出摘要", "Summary")
PROBLEMS = Phrase("遭遇問題", "Problems")
FOLLOW_UPS = Phrase("後續建議", "Follow-ups")
FOLLOW_UP = Phrase("後續工作", "Follow-up")
BRANCH_EVIDENCE = Phrase("隔離分支證據", "Branch evidence")
MERGE_RESULT = Phrase("合併結果", "Merge result")
PARENTS = Phrase("合併 commit 的 parent1 / parent2", "parents")
ACCEPTANCE = Phrase("驗收結果", "Checks")
REPORTED_AT = Phrase("回報時間", "Reported at")

# A question's fields
ASKED_AT = Phrase("提問時間", "Asked at")
OPTIONS = Phrase("選項", "Options")
RECOMMENDED = Phrase("Worker 建議", "Recommended")
AFFECTS = Phrase("影響範圍", "Affects")
CHANNEL = Phrase("通道", "Channel")
BY_FILE = Phrase("工單", "ticket")
