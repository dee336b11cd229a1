"""Strategies for the editors' property tests: texts that are nearly records, and words that try to be structure."""

from collections import Counter

from hypothesis import strategies as st

from tower_tui.tickets.markdown.lines import split_lines

AT = 1_800_000_000.5

PIECES = [
    *("", "", "---", "```", "~~~~", "prose  ", "> quoted", "# 工單 T0001", "## 任務指令", "## 回報區", "### 完成狀態"),
    *(
        "DONE",
        "status: DONE",
        "- **狀態**：FAILED",
        "| **狀態** | ✅ DONE |",
        "- **Renew 次數**：1",
        "- **依賴**：T0009",
    ),
    *("### 待塔台決策", "#### Q-1：哪一種？", "- **塔台答覆 Q-2**：B", "## 塔台補充（Renew #1）", "## 塔台收尾補記"),
    *("## 拆單總表", "| # | 標題 | 依賴 | 工時 |", "|---|---|---|---|", "| 1 | T0001 甲 | — | 2h |", "a | b"),
    *("## YOLO 歷程", "### 計數器", "### 歷史 Session（摘要）", "- [派發] 10:00 — T0001", "- 連續 FAILED: 0 / 3"),
]
_ends = st.sampled_from(["\n", "\n", "\r\n", "\r"])
_lines = st.lists(st.tuples(st.sampled_from(PIECES), _ends).map("".join), max_size=25).map("".join)
_heads = st.sampled_from(
    ["---\nstatus: FAILED\nupdated_at: null\n---\n", "---\r\nstatus: 'FAILED' # why\r\n---\r\n", "- **狀態**：FAILED\n"]
)

documents = st.tuples(_lines, st.sampled_from(["", "no line end"])).map("".join)
tickets = st.tuples(_heads, documents).map("".join)
words = st.lists(
    st.sampled_from([*PIECES, "\n", "\r", "\u2028", "\x00", "|", "\\", '"', "'"]) | st.text(max_size=4)
).map("".join)


def lost_lines(before, after):
    """The lines of `before`, with their ends, that `after` no longer has."""
    lost = Counter(split_lines(before)) - Counter(split_lines(after))
    return [line for line in lost.elements() if line.strip() and line != "no line end"]
