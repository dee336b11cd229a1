"""The dashboard on a fake session, for a real terminal. If it ends well, it touches the file that is named."""

import sys
from dataclasses import replace
from pathlib import Path

from tests.ui.fake_session import FakeSession, row, snapshot, with_rows
from tower_tui.ui.app import run_dashboard
from tower_tui.wording import Language

TITLES = (
    "下載路由與權限檢查" * 9,
    "a下載路由與權限檢查" * 9,
    "⚠\ufe0f 注意：全形，標點！",
    "✅ 完成 👩\u200d💻 e\u0301",
)

if __name__ == "__main__":
    rows = [row(number, f"T{40 + number:04}", title) for number, title in enumerate(TITLES, 1)]
    session = FakeSession(replace(with_rows(snapshot(), rows), log=(), other_history=TITLES))
    session.outputs["T0044"] = TITLES
    session.attach = [sys.executable, "-c", "print('inside the worker'); input()"]
    run_dashboard(session, Language.ZH)
    Path(sys.argv[1]).touch()
