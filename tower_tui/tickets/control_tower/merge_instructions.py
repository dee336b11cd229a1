"""What a merge ticket tells its worker to do. The worker may know nothing of Control Tower."""

from tower_tui.model.records import TicketLanguage
from tower_tui.tickets.markdown.escaping import code
from tower_tui.tickets.wording import headings
from tower_tui.tickets.wording.bilingual import COLON, NOTHING, Bilingual

MODE_NAMES = {"conflict": "② 衝突解決", "port": "③ 等價移植"}

RESULT_LABELS = (
    Bilingual("merge_commit", "merge_commit"),
    headings.PARENTS,
    Bilingual("驗收結果（跑在哪個 SHA）", "Checks (and the commit they ran on)"),
)
_ACCOUNT_LABELS = (
    Bilingual("範圍外檔案", "Extra files"),
    Bilingual("衝突檔逐一說明 / 移植對照表", "How it was merged"),
)


def report_form(language: TicketLanguage) -> list[str]:
    """Left empty, so that an untouched ticket states no result."""
    fields = (f"- {label(language)}{COLON(language)}".rstrip() for label in (*RESULT_LABELS, *_ACCOUNT_LABELS))
    return ["", f"### {headings.MERGE_RESULT(language)}", *fields]


def merge_steps(merged: str, name: str, mode: str, base: str, head: str, language: TicketLanguage) -> list[str]:
    """`name` is what follows `ct/` in the merged ticket's branch."""
    branch, result = code(f"ct/{name}"), code(f"ct-merge/{name}")
    if mode == "port":
        goal = f"Make the changes of {branch} (head {code(head)}) anew on {code(base)}. Do not merge that branch."
        work = [
            f"Read {merged}'s ticket and {code(f'git diff {base}...{head}')}.",
            "Write the same behaviour into the code as it now stands, and commit it. The last commit is the result.",
        ]
        account = "each old commit or hunk, its new place, and how each acceptance criterion was checked again"
    else:
        goal = f"Merge {branch} (head {code(head)}) into {code(base)}."
        work = [
            f"Read {merged}'s ticket, then run {code(f'git merge --no-ff {head}')}.",
            "Resolve each conflict so that both sides keep their intent, and commit the merge. That commit is the "
            "result: put any fix into it with `git commit --amend`, and add no commit after it. If logic would have "
            "to be rewritten, run `git merge --abort`, say that it needs a port, and end as PARTIAL.",
        ]
        account = "each conflicted file, what each side meant, and how you settled it"
    steps = [
        "Go to the folder that `integration_worktree` names above. Run every git command and test there, and none in "
        "the main checkout. If `git status --porcelain` prints anything, end as BLOCKED.",
        f"Run {code(f'git switch -c ct-merge/{name} {base}')}. If {result} exists already, end as BLOCKED.",
        *work,
        f"Run the project's whole test suite and the acceptance checks of {merged} on the result. Leave the folder "
        f"clean, with {result} checked out.",
        f"Report {account}. End as DONE only if every check passed on the result itself; otherwise say what failed, "
        "and end as FAILED. `tower-tui finish` writes the rest of the report for you.",
        f"Only if you do not use that command, fill in `{headings.MERGE_RESULT(language)}` below: the result's "
        f"SHA as merge_commit, its parents, and any file outside `affects_files` (or {NOTHING(language)}). Begin "
        f"the value of `{headings.ACCEPTANCE(language)}` with `PASS` and the result's full SHA, or else with `FAIL`.",
    ]
    return [
        goal,
        "",
        *(f"{number}. {step}" for number, step in enumerate(steps, 1)),
        "",
        f"If `affects_files` lists files, change no others. Never move the target branch or {branch}: the tower "
        "lands the result. Never push, force, rebase, stash or hard reset.",
    ]
