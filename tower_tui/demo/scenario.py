"""The demo's tickets, and what its worker does with each. Between them they meet most of what the tower does."""

from tower_tui.model.frozen import frozen

PLAN = "PLAN-007"
RESEARCH = "T0040"


@frozen
class Part:
    ticket: str
    english: str
    chinese: str
    needs: str  # its 依賴 cell, as loosely as real ones are written
    module: str
    seconds: float
    asks: bool = False  # a small question, which the tower settles
    suggests: bool = False  # breakpoint C
    strays: bool = False  # changes a file out of scope: breakpoint E
    fails_once: bool = False  # says that it is done while a test fails, which the tower repairs
    meets_limit: bool = False  # a usage limit, which the tower waits out

    @property
    def files(self) -> tuple[str, str]:
        return f"shop/{self.module}.py", f"test_{self.module}.py"


PARTS = (
    Part("T0041", "Export model", "匯出資料模型", "—", "model", 4),
    Part("T0042", "CSV writer", "CSV 寫入器", "工單 1", "writer", 6, asks=True),
    Part("T0043", "Download route", "下載路由", "1", "route", 8, suggests=True),
    Part("T0044", "Settings page", "設定頁", "1", "settings", 14, strays=True),
    Part("T0045", "Streaming", "串流匯出", "2", "stream", 5, fails_once=True),
    Part("T0046", "User guide", "使用說明", "3、4 + 5", "guide", 4, meets_limit=True),
)

WORDS = {
    "en": {
        "plan": "CSV export",
        "research": "Research: how to export orders",
        "task": "Write {0}, and its tests in {1}.",
        "question": "Which line ending should the writer use?",
        "summary": "Added {0}, with two tests in {1}.",
        "suggestion": "Large exports are slow. I suggest opening a separate ticket to cache them.",
        "failure": "test_stream fails: it expects one order too many.",
    },
    "zh-TW": {
        "plan": "CSV 匯出",
        "research": "研究：如何匯出訂單",
        "task": "撰寫 {0}，測試放在 {1}。",
        "question": "寫入器要用哪一種行尾？",
        "summary": "新增 {0}，並在 {1} 加上兩個測試。",
        "suggestion": "大量匯出很慢，建議另開工單加上快取。",
        "failure": "test_stream 未通過：預期的訂單多了一筆。",
    },
}
