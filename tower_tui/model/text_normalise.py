"""Evens out the ways in which people type the same thing."""

import re

# `##回報區` is meant as a heading, while `#1` is not, and `# | 標題` is a table's header.
HEADING = re.compile(r" {0,3}(#{1,6})(?:\s(?! *[|｜])|(?<=##)(?=[^\W\d]))(.*)")

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 0x20, 0xA0: 0x20}
_WIDE = re.compile("[\uff01-\uff5e\u3000\xa0]")
_TRADITIONAL = str.maketrans(
    "单开议后续独项务请应虑须经没无暂会个张给处踪计划专题实复补记录发为于并当来这将范围纳态编号档别钮页"
    "创进过终视调评构优验证讨论两几数转额荐类区测试选简订报结启关头击从赖针对属词据话现统里办"
    "还规烦动户条线连组账吗与写债阶产适帮则标签执绪总联称资讯历响笔顺说内状协纪决问",
    "單開議後續獨項務請應慮須經沒無暫會個張給處蹤計劃專題實復補記錄發為於並當來這將範圍納態編號檔別鈕頁"
    "創進過終視調評構優驗證討論兩幾數轉額薦類區測試選簡訂報結啟關頭擊從賴針對屬詞據話現統裡辦"
    "還規煩動戶條線連組帳嗎與寫債階產適幫則標籤執緒總聯稱資訊歷響筆順說內狀協紀決問",
)
_INNERMOST_REMARK = re.compile(r"\([^()]*+\)")
_NOTHING = re.compile(r"[-—–―─]*|無|无|獨立|none|n/a", re.IGNORECASE)


def narrow(text: str) -> str:
    """Writes full-width letters, digits and punctuation as ASCII. Every character keeps its place."""
    return text.translate(_NARROW) if not text.isascii() and _WIDE.search(text) else text


def traditional(text: str) -> str:
    """Writes the words that the tower looks for in traditional characters. It is for matching, not for display."""
    return text.translate(_TRADITIONAL)


def bare(text: str) -> str:
    """Narrows the text, and takes out its bold and code marks."""
    return narrow(text).replace("**", "").replace("`", "").strip()


def without_remarks(text: str) -> str:
    """Makes the text bare, and takes out what stands in parentheses. One that is never closed stays."""
    text = _INNERMOST_REMARK.sub(" ", bare(text))
    if "(" not in text or ")" not in text:
        return text.strip()
    kept: list[str] = []
    opened: list[int] = []
    for piece in re.split(r"([()])", text):
        if piece == ")" and opened:
            kept[opened.pop() :] = [" "]
            continue
        if piece == "(":
            opened.append(len(kept))
        kept.append(piece)
    return "".join(kept).strip()


def says_nothing(text: str) -> bool:
    """Whether it is one of the ways to write "none"."""
    return _NOTHING.fullmatch(text.strip(" .。")) is not None
