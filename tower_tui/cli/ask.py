"""`ask`: a worker puts a question into its ticket, and waits for the answer there. It needs no running tower."""

import sys
import time
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from string import ascii_uppercase

from tower_tui.cli.own_ticket import OwnTicket, Superseded, refuse_if_long
from tower_tui.cli.text import say
from tower_tui.errors import TowerError
from tower_tui.model.records import FINAL, Record
from tower_tui.model.report_syntax import QUESTION
from tower_tui.system.secrets import blank_within
from tower_tui.tickets.config import read_config
from tower_tui.tickets.control_tower import write_question
from tower_tui.tickets.control_tower.write_question import NewQuestion
from tower_tui.tickets.files.change_stamp import is_unchanged, read
from tower_tui.tickets.files.read import read_text
from tower_tui.tickets.markdown.escaping import one_line
from tower_tui.workers.command_time import seconds_for_one_call

NO_ANSWER = 3
STILL_WAITING = 4

_LETTERS = ascii_uppercase[:-1]  # the last is kept for the operator's own words
_SECONDS_BETWEEN_LOOKS = 0.2


def ask(arguments: Namespace) -> int:
    own = OwnTicket("ask", arguments.project)
    new = _question(arguments)
    if own.is_reviewer:
        return _stop(NO_ANSWER, "A reviewer cannot ask. Put the doubt into `tower-tui finish failed --problems TEXT`.")
    try:
        return _ask(own, new)
    except Superseded as error:
        return _stop(NO_ANSWER, str(error))


def _question(arguments: Namespace) -> NewQuestion:
    refuse_if_long(arguments.question, *arguments.options, *arguments.files)
    if not all(map(one_line, [arguments.question, *arguments.options])):
        raise TowerError("The question, and each --option, needs some text.")
    if len(arguments.options) > len(_LETTERS):
        raise TowerError(f"A question can have at most {len(_LETTERS)} options.")
    letters = list(_LETTERS[: len(arguments.options)])
    letter = arguments.recommend and arguments.recommend.strip("[] ").upper()
    if letter is not None and letter not in letters:
        raise TowerError(f"--recommend takes the letter of an --option: {', '.join(letters) or 'none was given'}.")
    question, options = blank_within((arguments.question, arguments.options))
    files = [_from_project(path) for path in arguments.files]
    return NewQuestion(question, options, letter, files, arguments.needs_operator)


def _from_project(path: str) -> str:
    """Agents often give absolute paths, while a ticket's files are relative to the project."""
    with suppress(ValueError):
        return Path(path).relative_to(Path.cwd()).as_posix()
    return path


def _ask(own: OwnTicket, new: NewQuestion) -> int:
    began, job, record = time.time(), own.job(), own.record()
    own.edit(record, lambda text: write_question.add_question(text, new, began, job.replies if job else ()))
    question = write_question.find_question(read_text(own.root / record.path), new)
    if question is None:
        raise TowerError(f"{record.path} was rewritten while the question was being added. Run this command again.")
    if not question.answered:
        own.report(QUESTION)

    # The wait counts from the first call, though not from one that an earlier worker made.
    since = max(write_question.asked_at(question) or began, job.attempt.began if job and job.attempt else 0)
    minutes = read_config(own.root).question_minutes if record.question_timeout is None else record.question_timeout
    deadline = since + minutes * 60
    answer = _wait(own, record, question.label, min(deadline, began + seconds_for_one_call()))
    if answer is not None:
        own.edit(own.record(), write_question.close_questions)
        say(answer)
        if _was_assumed(own, question.label):
            print("tower-tui: This is your own recommendation, which no person has checked yet.", file=sys.stderr)
        return 0
    if time.time() < deadline and own.record().status not in FINAL:
        return _stop(STILL_WAITING, f"{question.label} is still waiting. Run the same command again to go on waiting.")
    return _stop(
        NO_ANSWER,
        f"No answer to {question.label} will come now. Do not guess: commit what you have, and run "
        "`tower-tui finish blocked`. The question stays open, and the ticket's next worker gets the answer.",
    )


def _was_assumed(own: OwnTicket, label: str) -> bool:
    job = own.job()
    reply = job.replies.get(label) if job else None
    return reply is not None and reply.assumption is not None


def _wait(own: OwnTicket, record: Record, label: str, until: float) -> str | None:
    """The answer, or None once the time is up or the ticket has been closed."""
    stamp = digest = None
    while True:
        if not is_unchanged(own.root, record.path, stamp):
            reading = read(own.root, record.path)
            if reading is None:
                record = own.record()
                continue
            stamp = reading.stamp
            if reading.digest != digest and not (current := reading.record()).problem:
                digest = reading.digest
                own.job()
                answer = write_question.answer_to(reading.content.decode("utf-8-sig"), label)
                if answer is not None or current.status in FINAL:
                    return answer
        if time.time() >= until:
            return None
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _stop(code: int, why: str) -> int:
    print(f"tower-tui: {why}", file=sys.stderr)
    return code
