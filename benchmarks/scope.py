"""How often breakpoint C stops for the model-written reports in `reports/`."""

import json
import subprocess
from pathlib import Path

from sample import PROGRAM, sample, show


def stops(reports: list[str]) -> int:
    with sample([[]] * 3) as project:
        for number, report in enumerate(reports, 100):
            project.write_ticket(number, "DONE", "PLAN-001", report)
        listed = subprocess.run([PROGRAM, "list", "--json"], cwd=project.root, check=True, stdout=subprocess.PIPE)
    return sum(bool(record["suggestions"]) for record in json.loads(listed.stdout))


if __name__ == "__main__":
    for file in sorted(Path(__file__).with_name("reports").glob("*.md")):
        reports = file.read_text(encoding="utf-8").split("## 回報區\n")[1:]
        show(sample=file.stem, reports=len(reports), stops=stops(reports))
