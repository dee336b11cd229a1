"""The backend: plain processes, or BAT with its quota, its link and its list of questions."""

from dataclasses import replace

from tests.simulator.agent import Agent
from tests.simulator.service import Service
from tower_tui.errors import TowerError
from tower_tui.model import effects
from tower_tui.model.records import FRESH
from tower_tui.model.workers import Presence, WorkerStatus
from tower_tui.workers.backend import TryLater


class Workers:
    def __init__(self, sim):
        self._sim = sim
        self._in_bat = sim.policy.backend == "bat"
        self.service = Service(sim)
        self.agents = []
        self.started = {}  # by attempt
        self.followed = set()  # by the tower that is now running
        self.hidden = set()  # tabs that BAT no longer lets the tower query
        self.listed = {}  # BAT's questions, by ticket and label
        self.link_up = True
        self.has_polled = True
        self.last_report = "T0001 提問"

    def alive(self, ticket):
        """A worker that a person started cannot be watched, so it counts only until it has closed its ticket."""
        agents = (agent for agent in self.agents if agent.ticket == ticket and agent.is_alive)
        return [agent for agent in agents if agent.key or not agent.has_closed]

    def start(self, ticket, key=None, program=""):
        agent = Agent(self._sim, ticket, key, program=program)
        self._sim.note("worker starts", ticket, key)
        self._sim.referee.worker_starts(agent)
        self.agents.append(agent)
        self._sim.clock.play(agent.live())
        return agent

    def reconnect(self, workers):
        """A new tower knows only the workers that it asks for, and BAT tells it of them a moment later."""
        self.followed = {worker.attempt for worker in workers}
        if self._in_bat:
            self.has_polled = False
            self._sim.clock.after(1, self._set, "has_polled", True)

    def lose_link(self, seconds):
        if self._in_bat:
            self._set("link_up", False)
            self._sim.clock.after(seconds, self._set, "link_up", True)

    def hide_tabs(self):
        if self._in_bat:
            self._set("hidden", set(self.started))

    def workers(self):
        return (
            {key: self._worker_status(key) for key in self.followed - self.hidden}
            if self.link_up and self.has_polled
            else {}
        )

    def questions(self):
        if not self._in_bat:
            return None
        return tuple(self.listed.values()) if self.link_up and self.has_polled else ()

    def close_question(self, name, status):
        if name in self.listed and self.listed[name].status == "pending":
            self.listed[name] = replace(self.listed[name], status=status)
            self._sim.tower.wake()

    def cancel_questions(self, agent):
        for name, question in self.listed.items():
            if question.worker == agent.key:
                self.close_question(name, "cancelled")

    def perform(self, effect):
        if not self.link_up and isinstance(effect, effects.Launch | effects.SendAnswer):
            raise TryLater("BAT is away", 60)
        match effect:
            case effects.Launch():
                self._launch(effect)
            case effects.Follow():
                self.followed.add(effect.attempt)
            case effects.StartReview():
                self._sim.reviews.start(effect)
                self.followed.add(effect.attempt)
            case effects.AnswerPermission(_, attempt, request):
                agent = self.started[attempt]
                if agent.request and agent.request.id == request:
                    agent.hear_of_permission()
            case effects.CloseWorker(_, attempt) if attempt in self._sim.reviews.reviewers:
                self._sim.reviews.end(attempt)
            case effects.CloseWorker():
                self._close(effect)
            case effects.SendAnswer():
                return self._answer(effect)
        return None

    def _launch(self, launch):
        dice = self._sim.dice
        if self._sim.files.status(launch.ticket) not in FRESH:
            raise TryLater("the ticket has moved on", 0)
        if launch.attempt not in self.started:
            if self._in_bat and dice.mishap(0.2):
                raise TryLater("the quota is full", dice.pick(1, 60))
            if dice.mishap(0.03):
                raise TowerError("no such program")
            self.started[launch.attempt] = self.start(launch.ticket, launch.attempt, launch.agent)
            if self._in_bat and dice.mishap(0.05):
                raise TryLater("BAT's reply was lost", 2)
        self.followed.add(launch.attempt)

    def _close(self, close):
        agent, dice = self.started.get(close.attempt), self._sim.dice
        if self._in_bat and dice.mishap(0.05):
            raise TowerError("BAT will not close the tab")
        if agent and self._in_bat:
            self._sim.clock.after(close.delay + dice.pick(0.5, 3), self._end, agent, close.force)
        elif agent and close.force:
            self._end(agent, close.force)

    def _end(self, agent, force):
        if agent.is_alive and (force or agent.has_finished):
            agent.end()

    def _answer(self, answer):
        name = (answer.ticket, answer.label)
        if self.listed[name].status == "pending":
            if self._sim.dice.mishap(0.05):
                raise TowerError("BAT refused the answer")
            self._sim.referee.answer_arrived(*name, "bat", answer.text)
            self.close_question(name, "answered")
        return self.listed[name].status == "answered"

    def _worker_status(self, key):
        if key in self._sim.reviews.reviewers:
            return self._sim.reviews.status(key)
        agent = self.started.get(key)
        if agent is None or not agent.is_alive:
            return WorkerStatus(Presence.GONE, fault=agent and agent.fault)
        requests = (agent.request,) if agent.request else ()
        return WorkerStatus(Presence.ALIVE, agent.last_output, agent.wait, agent.has_finished, permissions=requests)

    def _set(self, name, value):
        setattr(self, name, value)
        self._sim.note(name, value)
        self._sim.tower.wake()
