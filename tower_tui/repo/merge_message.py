"""The message of the tower's merge commits, and what to say when git will not make one."""

import re

from tower_tui.repo.git import GitResult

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
        cause = "git does not know who you are. Set user.name and user.email with `git config`."
    elif _NOT_SIGNED.search(reply.err):
        cause = "git could not sign the commit. Check user.signingkey, and that the key needs no passphrase typed."
    elif "Not committing merge" in reply.err:
        cause = f"A git hook refused the commit `{message}`. If it is the message, set another with --merge-message."
    else:
        cause = f"git could not make the commit `{message}`."
    return f"{cause}\n{reply.last_words}"
