"""Proving a stack of merges by one run of the tests. A batch blames nobody: what is in doubt is proved again alone."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace

from tower_tui.model.git_facts import Batch, Candidate, TicketCandidate
from tower_tui.model.proof import Proof
from tower_tui.model.suite import Case
from tower_tui.repo.candidates import describe_stack
from tower_tui.repo.proof.changes import Changes
from tower_tui.repo.proof.prover import Prover
from tower_tui.repo.repository import Repository
from tower_tui.rules.proof import counting
from tower_tui.rules.proof.comparison import Runs


def prove_batch(repository: Repository, prover: Prover, stack: Mapping[str, Changes]) -> Batch:
    """Tests the last merge, which is checked out. If that is red, it bisects for the first red one."""
    tickets, steps, bench = list(stack), list(stack.values()), prover.bench
    trials = {len(steps): bench.test()}

    def fails(count: int) -> bool:
        trials[count] = bench.test_at(steps[count - 1].commit)
        return trials[count].is_red

    green = bisect_left(range(1, len(steps)), True, key=fails) if trials[len(steps)].is_red else len(steps)
    suspects = tuple(tickets[green : green + 1])
    if not green:
        return Batch((), suspects)
    tickets, trial = tickets[:green], trials[green]
    touched = {ticket: prover.touched(stack[ticket]) for ticket in tickets}
    authors = (each for each in tickets if prover.own_flakes(trial, touched[each]))
    author = next(authors, tickets[-1])
    prover.note_flake(author, trial, touched[author])
    whole = Changes(repository, steps[0].base, steps[green - 1].commit) if green > 1 else steps[0]
    runs, fates, was_target_red = prover.hold_against_target(whole, prover.touched(whole), trial)
    if fates or was_target_red:
        return Batch((), (*([each for each in tickets if touched[each].files] or tickets), *suspects))
    candidates = describe_stack(repository, {ticket: stack[ticket] for ticket in tickets})
    last = candidates[tickets[-1]] = prover.with_result(tickets[-1], candidates[tickets[-1]], trial, runs.before)
    added = counting.lacking(runs.after.cases, runs.before.cases) if runs.before else []
    proved = []
    for ticket, candidate in candidates.items():
        own = counting.written_by(touched[ticket].files, added) if green > 1 else added
        proved.append(TicketCandidate(ticket, _with_share(ticket, candidate, last, runs, own)))
    return Batch(tuple(proved), suspects)


def _with_share(ticket: str, own: Candidate, last: Candidate, runs: Runs, added: list[Case]) -> Candidate:
    """The totals are the whole batch's, and go with its last merge. Each ticket has the tests that it added."""
    assert last.proof
    proof = last.proof
    if own is not last:
        proof = Proof(ticket, last.commit, last.verified, last.proof.ticket, proof.output_file)
    proof = replace(proof, ran_old_tests=runs.old_tests is not runs.after)
    if last.proof.added is not None:
        proof = replace(proof, added=len(added), added_tests=counting.names(added))
    return replace(own, verified=last.verified, proof=proof, still_known=last.still_known)
