"""The bookkeeping of live episodes that both clients share."""

import time
import uuid
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cartproof import _calls
from cartproof._calls import Call
from cartproof.errors import Fault, NotFound, Unreachable
from cartproof.model import From, Json, Observation, ResetOptions, Step

TICK_S = 0.2
"""How often a client looks for leases that need a call."""


@dataclass(slots=True)
class _Lease:
    holder: "weakref.ref[EpisodeState]"
    renew_every: float
    renewed: float


class Leases:
    """A client's live episodes. Each change is one dict operation, so threads need no lock."""

    def __init__(self, owner: str | None) -> None:
        self.owner = owner or f"python-{uuid.uuid4().hex[:12]}"
        self._sole_owner = not owner
        self._live: dict[str, _Lease] = {}

    def add(self, episode: "EpisodeState", ttl_s: float) -> None:
        self._live[episode.episode_id] = _Lease(weakref.ref(episode), ttl_s / 3, time.monotonic())

    def renewed(self, episode_id: str) -> None:
        if lease := self._live.get(episode_id):
            lease.renewed = time.monotonic()

    def drop(self, episode_id: str) -> list[Call]:
        """Stop renewing a lease, and return the call that releases it if it was live."""
        return [_calls.on_episode("DELETE", episode_id)] if self._live.pop(episode_id, None) else []

    def due(self) -> list[Call]:
        """Return heartbeats for idle episodes, and releases for those that nobody refers to."""
        calls, now = [], time.monotonic()
        for episode_id, lease in self._live.copy().items():
            if lease.holder() is None:
                calls += self.drop(episode_id)
            elif now - lease.renewed >= lease.renew_every:
                lease.renewed = now
                calls.append(_calls.on_episode("POST", episode_id, "/heartbeat"))
        return calls

    def drop_all(self) -> list[Call]:
        each = [call for episode_id in self._live.copy() for call in self.drop(episode_id)]
        # By owner catches a reset that was interrupted, but a named owner may be others' too.
        return [_calls.release_owner(self.owner)] if self._sole_owner else each


class EpisodeState:
    """An episode as its latest reply left it."""

    def __init__(self, leases: Leases, started: Json, options: ResetOptions) -> None:
        self.episode_id: str = started["episode_id"]
        self.group_id: str | None = started.get("group_id")
        self.task_id: str = started["task_id"]
        self.split: str = started["split"]
        self.start_state_hash: str = started["start_state_hash"]
        self.env_fingerprint: str = started["env_fingerprint"]
        self.prefix_steps: int = started.get("prefix_steps", 0)
        """The steps that `from_` or `steps_left` had played before the first observation."""
        self.observation = Observation.from_json(started["observation"])
        self.verifiers: list[Json] = started["verifiers"]
        self.result: Step | None = None
        """The last step, once the episode has ended."""
        self._leases = leases
        leases.add(self, options.get("lease_ttl_s") or _calls.DEFAULT_LEASE_TTL_S)

    @property
    def done(self) -> bool:
        return self.result is not None

    def at(self, step: int | None = None) -> From:
        """Return the `from_` of a fork that starts after a step, by default the latest."""
        return {"episode_id": self.episode_id, "step": self.observation.turn if step is None else step}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.episode_id} of {self.task_id}, turn {self.observation.turn}>"

    @contextmanager
    def _stepping(self) -> Iterator[None]:
        try:
            yield
        except NotFound as lost:
            self._leases.drop(self.episode_id)
            raise Fault("EPISODE_LOST", f"the server no longer knows the episode: {lost.message}") from lost
        except Fault as fault:
            # A server that could not be reached may still hold the lease.
            if not isinstance(fault, Unreachable):
                self._leases.drop(self.episode_id)
            raise

    def _took(self, reply: Json) -> Step:
        step = Step.from_json(reply)
        self.observation, self.verifiers = step.observation, step.verifiers
        self._leases.renewed(self.episode_id)
        if step.done:
            self.result = step
            self._leases.drop(self.episode_id)
        return step
