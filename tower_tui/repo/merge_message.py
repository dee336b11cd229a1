"""The message of the tower's merge commits, and what to say when git will not make one."""

import re

from tower_tui.repo.git import GitResult
from tower_tui.wording import joined
from tower_tui.wording.messages import about_git

DEFAULT_TEMPLATE = "merge(ct): {id} {title}"

_MAX_TITLE = 200
_NO_IDENTITY = re.compile(r"identity unknown|tell me who you are|empty ident|unable to auto-detect|no (name|email) was")
_NOT_SIGNED = re.compile(r"failed to sign|failed to write commit object|signing ?key|cannot run (gpg|ssh)", re.I)


def merge_message(template: str | None, ticket: str, title: str) -> str:
    values = {"id": ticket, "title": " ".join(title[:_MAX_TITLE].replace("\0", " ").split())}
    return re.sub(r"\{(id|title)\}", lambda field: values[field[1]], template or DEFAULT_TEMPLATE).strip()


def explain_refusal(reply: GitResult, message: str) -> str:
    """The cause and its remedy, then git's or the hook's own words."""
    if _NO_IDENTITY.search(reply.err):
        cause = about_git.NO_IDENTITY()
    elif _NOT_SIGNED.search(reply.err):
        cause = about_git.NOT_SIGNED()
    elif "Not committing merge" in reply.err:
        cause = about_git.HOOK_REFUSED(message=message)
    else:
        cause = about_git.NO_COMMIT_MADE(message=message)
    return joined([cause, reply.last_words], "\n")
