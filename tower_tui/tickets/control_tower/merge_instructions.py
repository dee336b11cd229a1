"""What a merge ticket tells its worker to do. The worker may know nothing of Control Tower."""

from tower_tui.tickets.markdown.escaping import code

MODE_NAMES = {"conflict": "② 衝突解決", "port": "③ 等價移植"}

# Left empty, so that an untouched ticket states no result.
REPORT_FORM = (
    "",
    "### 合併結果",
    "- merge_commit：",
    "- 合併 commit 的 parent1 / parent2：",
    "- 驗收結果（跑在哪個 SHA）：",
    "- 範圍外檔案：",
    "- 衝突檔逐一說明 / 移植對照表：",
)


def merge_steps(merged: str, mode: str, base: str, head: str) -> list[str]:
    branch, result = code(f"ct/{merged}"), code(f"ct-merge/{merged}")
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
        "Go to the folder that `integration_worktree` names above. Run every git command and test there; only this "
        "ticket is edited in the main checkout. If `git status --porcelain` prints anything, end as BLOCKED.",
        f"Run {code(f'git switch -c ct-merge/{merged} {base}')}. If {result} exists already, end as BLOCKED.",
        *work,
        f"Run the project's whole test suite and the acceptance checks of {merged} on the result. Leave the folder "
        f"clean, with {result} checked out.",
        "Fill in 合併結果 below: the result's full SHA as merge_commit, its parents, any changed file outside "
        f"`affects_files` (or 無), and {account}.",
        "Begin the value of 驗收結果 with `PASS` and the result's full SHA, only if every check passed on that very "
        "commit; then end as DONE. Otherwise begin it with `FAIL`, say what failed, and end as FAILED.",
    ]
    return [
        goal,
        "",
        *(f"{number}. {step}" for number, step in enumerate(steps, 1)),
        "",
        f"If `affects_files` lists files, change no others. Never move the target branch or {branch}: the tower "
        "lands the result. Never push, force, rebase, stash or hard reset.",
    ]
