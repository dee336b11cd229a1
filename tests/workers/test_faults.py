"""What an agent's last words say of its service."""

import json
from datetime import datetime

import pytest

from tower_tui.model.workers import FaultKind
from tower_tui.workers.agents.faults import fault_in_error, read_fault, waits_by_itself


def limit_event(status="rejected", **more):
    return json.dumps({"type": "rate_limit_event", "rate_limit_info": {"status": status, **more}})


def at(moment):
    return datetime.fromisoformat(moment).timestamp()


NOW = at("2026-04-20T10:00:00+00:00")
SESSION = "You've hit your session limit · resets 4:20pm (Asia/Tbilisi)"
CLAUDE_SCREEN = f"working\r\n\x1b[31m  ⎿  {SESSION}\x1b[0m\r\n  /upgrade for more\n\n────\n❯ \n────\n  ? for shortcuts"
WRAPPED = "■ You've hit your usage limit. Visit URL to purchase\nmore credits or try again at Apr 23rd,\n2026 9:01 PM."


@pytest.mark.parametrize(
    ("words", "until"),
    [
        (SESSION, "2026-04-20T16:21+04:00"),
        ("You’ve hit your weekly limit · resets 3am (Europe/London)", "2026-04-21T03:01+01:00"),
        ("You've hit your limit · resets Apr 23 at 4pm (America/Recife)", "2026-04-23T16:01-03:00"),
        ("You've hit your weekly limit · resets Apr 25, 12am (Asia/Seoul)", "2026-04-25T00:01+09:00"),
        ("You've hit your monthly spend limit · your session limit resets 12pm (UTC)", "2026-04-20T12:01+00:00"),
        ("You're out of extra usage · resets 11:30pm (Asia/Colombo)", "2026-04-20T23:31+05:30"),
        ("5-hour limit reached ∙ resets 14:05:30 (UTC)", "2026-04-20T14:05:30+00:00"),
        (f"Claude AI usage limit reached|{NOW + 90:.0f}", "2026-04-20T10:01:30+00:00"),
        ("You’ve hit your usage limit. Try again at Apr 23rd, 2026 9:01\u202fPM.", "2026-04-23T21:02"),
        ("You've hit your usage limit. Try again in 2 days 17 hours 14 minutes.", "2026-04-23T03:15+00:00"),
        (CLAUDE_SCREEN, "2026-04-20T16:21+04:00"),
        ("  ⎿  You've hit your session limit · resets 4:20pm\n     (Asia/Tbilisi)", "2026-04-20T16:21+04:00"),
        (limit_event(resetsAt=int(NOW) + 90), "2026-04-20T10:01:30+00:00"),
        (WRAPPED, "2026-04-23T21:02"),
        (json.dumps({"type": "result", "is_error": True, "result": SESSION}), "2026-04-20T16:21+04:00"),
    ],
)
def test_a_limit_lasts_until_its_reset(words, until):
    fault = read_fault(words, NOW)
    assert (fault.kind, fault.until) == (FaultKind.LIMIT, at(until))


@pytest.mark.parametrize(
    ("now", "reset", "until"),
    [
        ("2026-04-20T15:41:20", "3:41 PM", "2026-04-20T15:42"),
        ("2026-04-20T15:50", "3:41 PM", None),
        ("2026-04-21T00:02", "11:59 PM", None),
        ("2026-04-20T23:50", "12:10 AM", "2026-04-21T00:11"),
        ("2026-12-30T12:00", "Jan 2 at 4pm", "2027-01-02T16:01"),
        ("2027-01-01T00:05", "Dec 31 at 11pm", None),
        ("2026-10-24T23:00+00:00", "1:30am (Europe/London)", "2026-10-25T01:31+00:00"),
        ("2026-04-20T12:00", "4pm (Mars/Olympus)", None),
        ("2026-04-20T12:00", "Feb 30 at 4pm", None),
    ],
)
def test_a_time_just_past_is_not_tomorrow_and_an_unreadable_one_is_no_time(now, reset, until):
    fault = read_fault(f"You've hit your usage limit. Try again at {reset}.", at(now))
    assert (fault.kind, fault.until) == (FaultKind.LIMIT, until and at(until))


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("limit", "You've hit your Opus limit"),
        ("limit", "ERROR: You've hit your usage limit for gpt-5.5. Or try again later.\ntokens used\n1,200"),
        ("limit", "API Error: Request rejected (429) · Usage limit reached"),
        ("passing", "API Error: Request rejected (429) · Rate limited"),
        ("passing", "API Error: Server is temporarily limiting requests (not your usage limit)"),
        ("passing", "API Error: Repeated 529 Overloaded errors. The API is at capacity"),
        ("passing", "API Error: 500 Internal server error"),
        ("passing", "API Error: Connection error."),
        ("passing", "exceeded retry limit, last status: 429 Too Many Requests"),
        ("passing", "Selected model is at capacity. Please try a different model."),
        ("passing", "We’re currently experiencing high demand, which may cause temporary errors."),
        ("passing", '{"type":"turn.failed","error":{"message":"stream disconnected before completion: reset"}}'),
        ("login", "Invalid API key · Fix external API key"),
        ("login", "Not logged in · Please run /login"),
        ("login", "unexpected status 401 Unauthorized"),
        ("login", "ERROR: Your access token could not be refreshed. Please log out and sign in again."),
        ("login", "Failed to authenticate: OAuth session expired and could not be refreshed"),
        ("login", "Failed to authenticate: OAuth token revoked"),
        ("login", "AWS credentials expired or invalid"),
        ("model", "There's an issue with the selected model (x). It may not exist or you may not have access to it."),
        ("model", "unexpected status 404 Not Found: The model `x` does not exist"),
        ("billing", "Claude Code can't use your Claude subscription, usually because your plan has ended"),
        ("billing", "Your account is on hold and can't use Claude Code."),
        ("billing", "Credit balance is too low"),
        ("billing", "You've hit your monthly spend limit · raise it at claude.ai/settings/usage"),
        ("billing", "You're out of usage credits"),
        ("billing", "Your seat type doesn’t include usage"),
        ("billing", "Your usage allocation has been disabled by your admin"),
        ("billing", "Your workspace is out of credits. Add credits to continue."),
        ("billing", "You hit your spend cap set in your workspace."),
        ("billing", "Quota exceeded. Check your plan and billing details."),
        ("billing", "To use Codex with your ChatGPT plan, upgrade to Plus."),
    ],
)
def test_faults_with_no_reset(kind, words):
    fault = read_fault(words, NOW)
    assert (fault.kind, fault.until) == (kind, None)
    assert fault.text in words


@pytest.mark.parametrize(
    "words",
    [
        "",
        f"{SESSION}\nTraceback (most recent call last):\nKeyError: 'x'",
        f"{SESSION}\nThe build ended at 3pm",
        "You've hit your Opus limit\n3 tests failed",
        f'The parser now reads "{SESSION}"',
        f"> {SESSION}",
        f"`{SESSION}`",
        "Usage limit reached is the text that the test expects",
        "You've used 90% of your session limit · resets 4pm (UTC)",
        "You're close to your usage limit",
        "Error: Invalid API key",
        limit_event(isUsingOverage=True),
        limit_event("allowed", overageStatus="rejected"),
        json.dumps({"type": "result", "is_error": False, "result": SESSION}),
    ],
)
def test_a_message_that_is_earlier_quoted_or_a_warning_is_no_fault(words):
    assert read_fault(words, NOW) is None


@pytest.mark.parametrize(
    ("kind", "error"),
    [
        (
            "login",
            "Error: Authentication failed with provider (HTTP 401).\n Check your key.",
        ),
        ("login", 'Internal error: invalid x-api-key {"service": "session"}'),
        ("model", 'Internal error {"details": "404 model: gone"}'),
        ("limit", "Error: 429 Usage limit reached"),
        ("passing", 'Status 429. {"error": {"type": "rate_limit_error"}}'),
        (None, "Internal error: the tool crashed"),
    ],
)
def test_an_agents_own_error_is_read_in_any_providers_wording(kind, error):
    fault = fault_in_error(error, NOW)
    assert (fault and fault.kind) == kind


def test_an_agent_may_wait_by_itself():
    assert waits_by_itself("Usage limit reached · continuing automatically at 7pm · esc or type to cancel")
    assert not waits_by_itself(SESSION)
