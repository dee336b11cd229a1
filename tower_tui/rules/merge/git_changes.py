"""Asking about git's hooks and settings, if they changed while a worker ran. Until then no effect runs git."""

from dataclasses import replace

from tower_tui.model.beside_log import GitChangesTrusted
from tower_tui.model.decision_kinds import AboutGitChanges, DecisionKind, Reason
from tower_tui.model.decisions import Action, Evidence, Label
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.step_context import StepContext


def reconcile(ctx: StepContext) -> None:
    changes, digest = ctx.world.repo.git_changes, ctx.world.repo.git_changes_digest
    if not changes:
        return
    if digest == ctx.targets.trusted_changes:
        ctx.wake_by(ctx.now)  # the next look at git takes the answer into account
        ctx.expect_progress(True)
        return
    running = [job.ticket for job in ctx.jobs.values() if job.has_worker or job.has_reviewer]
    evidence = [Evidence(Label.GIT_CHANGES, "\n".join(changes))]
    evidence += [Evidence(Label.RUNNING, ", ".join(running))] if running else []
    about = AboutGitChanges(changes, digest)
    ctx.raise_decision(DecisionKind.TARGET, Reason.GIT_CHANGED, None, evidence, topic=digest, about=about)


@answers(DecisionKind.TARGET, Action.GO_ON, reasons=[Reason.GIT_CHANGED])
def _trust(ctx: StepContext, choice: Choice) -> None:
    """The answer covers just what was shown. Anything that has changed since is asked about again."""
    about = choice.about(AboutGitChanges)
    ctx.targets = replace(ctx.targets, trusted_changes=about.digest)
    ctx.log(GitChangesTrusted(about.changes))
