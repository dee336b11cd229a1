"""The prompt for an agent that does not have the `ct-exec` skill: the protocol that the tower expects of a worker."""

from pathlib import Path

from tower_tui.workers.backend import LaunchRequest

_BANNER = """\
⚠ YOLO MODE ACTIVE
Print that line first. Nobody is watching this session: never ask the user anything, ask the tower as shown below.
"""

_PROTOCOL = """\
You are the worker for ticket {id}: {file}
A program, the tower, reads that file to learn how you are doing. Keep the headings and labels below exactly.

1. Read the whole ticket, with any `## 塔台補充` sections, and the project's AGENTS.md, CLAUDE.md and
   _ct-workorders/_local-rules.md where they exist.
2. Set its status to IN_PROGRESS: `status:` in the frontmatter, and `狀態` in the body.
3. Do the work, within `affects_files` if it lists any, and run the project's checks. Edit no other ticket.
4. Commit your work with {id} in the message. Others may work here too, so name your files (`git commit --only`).
   Never push, force, stash or reset.
5. Write your report under `## 回報區`: `### 完成狀態` (the final status), `### 產出摘要` (what changed, and how you
   checked it) and `### 遭遇問題` (problems and any further work that you suggest, or `無`).
6. Only then set the final status, commit the ticket, and run the one command that goes with that status:
   - DONE, if every criterion is met (FIXED, if a fix awaits verification): `tower-tui notify "{id} 完成"`
   - PARTIAL, if some are not: `tower-tui notify "{id} 部分完成"`
   - FAILED, if the approach did not work, or BLOCKED, if you need outside help: `tower-tui notify "{id} 需要協助"`
   Add no word to the message. Never end your turn without a final status.

If a wrong guess would mean rework, ask. Put this at the top of `## 回報區`, numbering on from any earlier question:

### 待塔台決策

#### Q-1：<the question>
- 提問時間：<ISO 8601>
- 選項：[A] <one way> / [B] <another> / [C] 其他：________
- Worker 建議：[A]，因為 <why>
- 影響範圍：<the paths that it affects>
- 阻塞：是

Add `tower_question: open` to the frontmatter and run `tower-tui notify "{id} 提問"`. Without ending your turn or
editing the ticket, reread it every 30 seconds until a line starting `- **塔台答覆 Q-1**` appears under it.
Never write that line yourself. Then remove `tower_question` and go on. If no answer comes within the frontmatter's
`worker_question_timeout` minutes (30 if it has none), keep the question and the key, and finish as BLOCKED.
"""

_ISOLATED = """\
You are isolated in the worktree {cwd}. Commit your work on its branch, leave it clean, and do not merge.
Edit and commit the ticket only in the main checkout, {root}, never in this worktree's copy of _ct-workorders/.
Run the checks after your last commit, and add this to the report, with full SHAs:

### 隔離分支證據
- branch：`{branch}`
- base_sha：`{base}`
- validated_sha：`<HEAD when the checks ran>`
- head_sha：`<HEAD after your last commit>`
"""

_MERGE = """\
This is a merge ticket, and its own steps take the place of steps 3 and 4. Work in its `integration_worktree`, and
never move the `merge_target` branch: the tower does. Keep `### 合併結果` in the report and fill it in, with full SHAs.
Begin `驗收結果` with PASS and the merge commit's SHA only if every check passed on that very commit.
"""


def full_brief(root: Path, order: LaunchRequest) -> str:
    parts = [_BANNER, _PROTOCOL] if order.mode == "yolo" else [_PROTOCOL]
    if order.isolated:
        parts.append(_ISOLATED)
    if order.is_merge:
        parts.append(_MERGE)
    return "\n".join(parts).format(
        id=order.worker.ticket,
        file=order.file,
        root=root,
        cwd=order.cwd,
        branch=order.worktree_env.get("CT_WORKTREE_BRANCH"),
        base=order.worktree_env.get("CT_WORKTREE_BASE"),
    )


def short_brief(ticket: str) -> str:
    """For a person to type."""
    return f"Do ticket {ticket} in _ct-workorders/, write its report and set its status"
