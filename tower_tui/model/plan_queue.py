"""The PLANs of one start, in their order. Names, fields and defaults are part of the journal's format."""

from tower_tui.model.frozen import frozen


@frozen
class PlanQueue:
    """The PLAN that ran last says how far it has come, so moving on to the next changes nothing here."""

    plans: tuple[str, ...] = ()
    began: float = 0

    def before(self, plan: str) -> tuple[str, ...]:
        return self.plans[: self.plans.index(plan)] if plan in self.plans else ()

    def after(self, plan: str) -> tuple[str, ...]:
        return self.plans[self.plans.index(plan) + 1 :] if plan in self.plans else ()
