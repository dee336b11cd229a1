"""The agents' vendors, whose limits and outages meet every worker of an agent alike."""

from tower_tui.model.workers import AgentFault, FaultKind


class Service:
    def __init__(self, sim):
        self._sim = sim
        self._resets = {}  # by agent, on the steady clock

    def refusal(self, agent):
        dice, clock = self._sim.dice, self._sim.clock
        if dice.mishap(0.02):
            self._resets[agent] = clock.steady + dice.pick(30, 600, 600, 9000)
        if (left := self._resets.get(agent, 0) - clock.steady) > 0:
            return AgentFault(FaultKind.LIMIT, "limit reached", dice.pick(clock.now + left, clock.now + left, None))
        if dice.mishap(0.02):
            return AgentFault(dice.pick(FaultKind.PASSING, FaultKind.PASSING, FaultKind.LOGIN), "no service")
        return None
