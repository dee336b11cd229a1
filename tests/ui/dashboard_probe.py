"""The dashboard on a fake desk, for a real terminal. It touches the file named on its command line if it ends well."""

import sys
from dataclasses import replace
from pathlib import Path

from tests.ui.fake_session import FakeDesk, row, snapshot, with_rows
from tower_tui.ui.app import run_dashboard
from tower_tui.ui.wording import Language

TITLES = (
    "下載路由與權限檢查" * 9,
    "a下載路由與權限檢查" * 9,
    "⚠\ufe0f 注意：全形，標點！",
    "✅ 完成 👩\u200d💻 e\u0301",
)

if __name__ == "__main__":
    rows = [row(number, f"T{40 + number:04}", title) for number, title in enumerate(TITLES, 1)]
    desk = FakeDesk(replace(with_rows(snapshot(), rows), log=(), other_history=TITLES))
    desk.outputs["T0044"] = TITLES
    desk.attach = [sys.executable, "-c", "print('inside the worker'); input()"]
    run_dashboard(desk, Language.ZH)
    Path(sys.argv[1]).touch()
