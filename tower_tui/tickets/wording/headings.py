"""The headings and labels that are both written and read."""

from tower_tui.tickets.wording.bilingual import Bilingual

TASK = Bilingual("任務指令", "Task")
CONTEXT = Bilingual("輸入上下文", "Context")
CRITERIA = Bilingual("驗收條件", "Acceptance criteria")
DESCRIPTION = Bilingual("描述", "Description")
TABLE = Bilingual("拆單總表", "Ticket table")

# What the tower adds
ADDENDUM = Bilingual("塔台補充", "From the tower")
CLOSING = Bilingual("塔台收尾補記", "Closing note from the tower")
AS_LEFT = Bilingual("塔台補充（無法判讀的工單原文）", "From the tower (the unreadable ticket, as it was left)")
TIME = Bilingual("**時間**：", "**Time**: ")
ANSWER = Bilingual("塔台答覆", "Answer to")

# The report area
REPORT = Bilingual("回報區", "Report")
QUESTIONS = Bilingual("待塔台決策", "Questions for the tower")
STATUS = Bilingual("完成狀態", "Final status")
SUMMARY = Bilingual("產出摘要", "Summary")
PROBLEMS = Bilingual("遭遇問題", "Problems")
FOLLOW_UPS = Bilingual("後續建議", "Follow-ups")
FOLLOW_UP = Bilingual("後續工作", "Follow-up")
BRANCH_EVIDENCE = Bilingual("隔離分支證據", "Branch evidence")
MERGE_RESULT = Bilingual("合併結果", "Merge result")
PARENTS = Bilingual("合併 commit 的 parent1 / parent2", "parents")
ACCEPTANCE = Bilingual("驗收結果", "Checks")
REPORTED_AT = Bilingual("回報時間", "Reported at")

# A question's fields
ASKED_AT = Bilingual("提問時間", "Asked at")
OPTIONS = Bilingual("選項", "Options")
RECOMMENDED = Bilingual("Worker 建議", "Recommended")
AFFECTS = Bilingual("影響範圍", "Affects")
NEEDS_OPERATOR = Bilingual("須由使用者決定", "Needs the operator")
YES = Bilingual("是", "yes")
CHANNEL = Bilingual("通道", "Channel")
BY_FILE = Bilingual("工單", "ticket")
