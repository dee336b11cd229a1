"""Writes small Control Tower projects for the tests of reading."""

from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore


def table(*rows, header="| # | 標題 | 依賴 |"):
    """Each row is (title, needs), numbered from 1, or a whole line."""
    lines = [row if isinstance(row, str) else f"| {n} | {row[0]} | {row[1]} |" for n, row in enumerate(rows, 1)]
    return "\n".join([header, "|" + "---|" * (header.count("|") - 1), *lines, ""])


class Orders:
    def __init__(self, root):
        self.root = root
        self.folder = root / "_ct-workorders"
        self.folder.mkdir()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def ticket(self, ticket, status="PENDING", *, report="", brief="", name=None, **keys):
        keys = {"title": f"Work on {ticket.lower()}", "project": "PLAN-007", **keys}
        head = "".join(f"{key}: {value}\n" for key, value in keys.items())
        text = f"---\nstatus: {status}\n{head}---\n## 任務指令\n{brief}\n\n## 回報區\n{report}"
        return self.write(name or f"{ticket}-work.md", text)

    def tickets(self, *tickets):
        for ticket in tickets:
            self.ticket(ticket)

    def plan(self, body="", research=None, plan="PLAN-007", status="IN_PROGRESS"):
        link = f"links:\n  research_workorder: {research or 'null'}\n"
        return self.write(f"{plan}-shop.md", f"---\nstatus: {status}\n{link}---\n# {plan} Shop\n\n{body}")

    def approved(self, *rows):
        return self.plan(f"## 拆單總表\n\n{table(*rows)}")

    def research(self, report, ticket="T0090", **keys):
        return self.ticket(ticket, "DONE", type="research", report=report, **keys)

    def store(self):
        return TicketStore(self.root)

    def view(self):
        return PlanReader(self.store(), "PLAN-007").view()
