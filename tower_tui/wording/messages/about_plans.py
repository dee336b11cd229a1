"""What is said while a plan file is read, and by the planner."""

from tower_tui.wording import Phrase

UNCLEAR = Phrase(
    "{name}, line {line}: it is unclear what the tasks are. It can be read as:",
    "{name} 第 {line} 行：無法確定哪些是任務。可以這樣讀：",
)
A_READING = Phrase(
    "  --format {format}: {count}, the first `{first}`", "  --format {format}：{count} 項，第一項是 `{first}`"
)
HOW_TO_SETTLE = Phrase(
    "Choose one with --format, or pass --planner to have the agent read it.",
    "請用 --format 選一種，或加上 --planner 讓 agent 來讀。",
)
