"""The Chinese screen explains in Chinese."""

import ast
from pathlib import Path

import pytest

import tower_tui
from tower_tui.ui.wording import Language
from tower_tui.ui.wording.explanations import CHINESE
from tower_tui.ui.wording.explanations.tickets import COMPOSED


def strings_in(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def test_every_translated_explanation_is_still_one_that_the_tower_gives():
    """If this fails, a message was reworded. Reword its key in `ui/wording/explanations/` too."""
    package = Path(tower_tui.__file__).parent
    sources = [path for path in package.rglob("*.py") if not path.is_relative_to(package / "ui")]
    said = "\n".join(text for path in sources for text in strings_in(path))
    assert [english for english in CHINESE if english not in said and english not in COMPOSED] == []


def test_every_translation_keeps_the_names_and_numbers():
    for english in CHINESE:
        values = [f"value{index}" for index in range(english.count("{}"))]
        chinese = Language.ZH.explain(english.format(*values))
        assert chinese == CHINESE[english].format(*values) and all(value in chinese for value in values)


@pytest.mark.parametrize(
    ("text", "chinese"),
    [
        ("T0040.md:12: the # cell is no row number", "T0040.md:12: # 欄不是列號"),
        ("Read a.md as todo: 2 tasks, 0 done, 2 to run.", "以 todo 格式讀取 a.md：共 2 項，0 項已完成，2 項待執行。"),
        (
            "Edit and commit in its own folder, run the project's checks. Anything else is refused.",
            "在自己的資料夾編輯、提交，並執行專案的檢查。其餘一律拒絕。",
        ),
        ("exit code 137: Killed {0}", "結束代碼 137: Killed {0}"),
        ("Something that nobody has translated", "Something that nobody has translated"),
    ],
)
def test_the_rest_of_a_text_stays_as_it_is(text, chinese):
    assert (Language.ZH.explain(text), Language.EN.explain(text)) == (chinese, text)
