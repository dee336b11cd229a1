"""The groups into which `run --help` sorts its flags, with those that a newcomer needs first."""

import argparse

USAGE = "%(prog)s [WHAT ...] [--overnight] [--verify-cmd CMD] [--parallel N] ..."

# Each flag is named as its setting is, with _ for -. One that is in no group is listed under "options".
_GROUPS = {
    "to begin with": "overnight verify_cmd parallel agent branch tick webhook",
    "reading a plan": "format group only planner adopt",
    "workers": "model agent_args acp_cmd worker_cmd backend permissions allow fallback keep_finished",
    "worktrees and tests": "isolate setup_cmd verify_timeout rehearse try_new_tests",
    "merging": "review review_agent review_cmd extra_files always_allowed protected merge_batch merge_message",
    "when the tower stops to ask": "mode unattended question_policy suggestions scope_rule repairs auto_renew",
    "bounds and waits": "budget reserve until ticket_timeout limit_wait stall_after report_grace countdown",
    "while you are away": "detach keep_awake webhook_format webhook_answers",
    "screen and scripts": "project lang theme headless exit_on_pause",
}
_PLACES = {name: (title, place) for title, names in _GROUPS.items() for place, name in enumerate(names.split())}


class _OneFormEach(argparse.RawDescriptionHelpFormatter):
    """Lists a switch as `--tick`, and leaves `--no-tick` to the note at the end."""

    def _format_action_invocation(self, action: argparse.Action) -> str:
        is_switch = isinstance(action, argparse.BooleanOptionalAction)
        return action.option_strings[0] if is_switch else super()._format_action_invocation(action)


def grouped_help(command: argparse.ArgumentParser, actions: list[argparse.Action]) -> str:
    groups: dict[str, list[argparse.Action]] = {"what to run": [], **{title: [] for title in _GROUPS}, "options": []}
    for action in sorted(actions, key=lambda action: _PLACES.get(action.dest, ("", 0))[1]):
        elsewhere = "options" if action.option_strings else "what to run"
        groups[_PLACES.get(action.dest, (elsewhere,))[0]].append(action)
    formatter = _OneFormEach(command.prog, max_help_position=30)
    formatter.add_usage(USAGE, (), ())
    formatter.add_text(command.description)
    for title, members in groups.items():
        formatter.start_section(title)
        formatter.add_arguments(members)
        formatter.end_section()
    formatter.add_text(command.epilog)
    return formatter.format_help()
