"""What this BAT can do. It is found by asking, since the oldest BAT has the highest version number."""

from contextlib import suppress

from tower_tui.errors import TowerError
from tower_tui.wording.messages import about_workers
from tower_tui.workers.bat import protocol
from tower_tui.workers.bat.client import BatClient
from tower_tui.workers.bat.protocol import BatCallFailed, CallRefused

_WHY_NOT = {
    "output": about_workers.BAT_HAS_NO_OUTPUT(),
    "waiting": about_workers.BAT_HAS_NO_WAITS(),
    "close": about_workers.BAT_CANNOT_CLOSE(),
    "questions": about_workers.BAT_HAS_NO_QUESTIONS(),
}
FEATURES = tuple(_WHY_NOT)


class Features:
    def __init__(self, link: BatClient) -> None:
        """Asks only what changes nothing in BAT. Raises TowerError."""
        self._link = link
        try:
            self._tells_waits = self._probe()
        except BatCallFailed as error:
            raise TowerError(f"{str(error).rstrip('.')}. Check that BAT is responding, then try again.") from None

    def _probe(self) -> bool:
        link, own_tab = self._link, {"terminalId": self._link.own_tab.id}
        with suppress(CallRefused):
            if link.call(protocol.WHOAMI, own_tab).get("role") == "worker":
                raise TowerError("BAT says that this is a worker's tab. Run tower-tui in a plain BAT tab.")
        if protocol.WHOAMI in link.missing:
            link.missing |= {protocol.LIST, protocol.GET_STATE, protocol.READ_OUTPUT, protocol.LIST_QUESTIONS}
            if link.greeting is True:
                link.missing |= {protocol.CREATE_AGENT, protocol.CLOSE, protocol.SET_ROLE}
        with suppress(CallRefused):
            link.call(protocol.LIST_QUESTIONS, {})
            return True  # waits came before questions
        with suppress(CallRefused):
            return "blockedDetection" in link.call(protocol.GET_STATE, own_tab)
        return False

    def has(self, channel: str) -> bool:
        return channel not in self._link.missing

    @property
    def queries(self) -> bool:
        """Whether tabs can be asked about. Worktrees came in the same release."""
        return self.has(protocol.LIST)

    def unavailable(self) -> dict[str, str]:
        if refusal := self._link.refusal:
            return dict.fromkeys(FEATURES, refusal)
        present = {
            "output": self.has(protocol.READ_OUTPUT),
            "waiting": self._tells_waits,
            "close": self.has(protocol.CLOSE),
            "questions": self.has(protocol.LIST_QUESTIONS),
        }
        return {feature: why for feature, why in _WHY_NOT.items() if not present[feature]}
