"""What `tower-tui check` says of BAT. It changes nothing there."""

import os
from collections.abc import Mapping
from contextlib import closing

from tower_tui.errors import TowerError
from tower_tui.workers.backend import Finding
from tower_tui.workers.bat.client import BatClient
from tower_tui.workers.bat.features import FEATURES, Features
from tower_tui.workers.bat.intervals import Pace
from tower_tui.workers.bat.own_tab import (
    VARIABLES,
    WORKER_MARK,
    OwnTab,
    certificate_file,
    problem_with,
    read_fingerprint,
)


def findings(env: Mapping[str, str] = os.environ) -> list[Finding]:
    found = [*(_variable(name, env) for name in VARIABLES), _certificate(env)]
    if any(finding.level == "error" for finding in found):
        return found
    try:
        with closing(BatClient(OwnTab.of(env), Pace())) as link:
            return [*found, _connection(link), *_features(Features(link))]
    except TowerError as error:
        return [*found, Finding("BAT connection", str(error), "error")]


def _variable(name: str, env: Mapping[str, str]) -> Finding:
    if problem := problem_with(name, env):
        return Finding(name, problem, "error")
    unquoted = {WORKER_MARK: "not set, so this tab can be a tower", "BAT_REMOTE_TOKEN": "set"}
    return Finding(name, unquoted.get(name) or env.get(name) or "empty, which BAT allows")


def _certificate(env: Mapping[str, str]) -> Finding:
    file = certificate_file(env)
    try:
        read_fingerprint(file)
    except TowerError as error:
        return Finding("BAT certificate", str(error), "error")
    return Finding("BAT certificate", str(file))


def _connection(link: BatClient) -> Finding:
    version = link.greeting.get("bundleVersion") if isinstance(link.greeting, dict) else None
    server = f"BAT {version}" if version else "BAT"
    return Finding("BAT connection", f"{server} on port {link.own_tab.port} has the certificate and accepts the token")


def _features(features: Features) -> list[Finding]:
    unavailable = features.unavailable()
    found = [
        Finding(f"BAT {name}", unavailable[name], "warning")
        if name in unavailable
        else Finding(f"BAT {name}", "available")
        for name in FEATURES
    ]
    return [*found, Finding("BAT worktrees", "made by BAT" if features.queries else "made by tower-tui")]
