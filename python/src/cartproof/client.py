"""The client for threads. One Client may be shared; an Episode is for one thread at a time."""

import os
import threading
import time
import weakref
from contextlib import suppress
from typing import Self, Unpack
from urllib.parse import urlsplit

import urllib3

from cartproof import _calls
from cartproof._calls import Call
from cartproof._leases import TICK_S, EpisodeState, Leases
from cartproof._stream import Stream, StreamOptions
from cartproof.errors import Busy, CartproofError
from cartproof.model import (
    Action,
    Hint,
    Json,
    MCPAccess,
    ResetOptions,
    RewardKind,
    Selection,
    Step,
    Task,
    default_reward,
)
from cartproof.server import ClientOptions, Endpoint

_KEPT_CONNECTIONS = 1024


class _Transport:
    """All that the heartbeat thread touches, so that it does not keep a Client alive."""

    def __init__(self, endpoint: Endpoint, leases: Leases) -> None:
        self.endpoint = endpoint
        self.leases = leases
        self._prefix = urlsplit(endpoint.url).path
        self._pool = urllib3.connection_from_url(
            endpoint.url, maxsize=_KEPT_CONNECTIONS, retries=False, headers=endpoint.headers
        )
        self._pid = os.getpid()
        self._closed = threading.Event()
        threading.Thread(target=self._keep_leases, name="cartproof-heartbeat", daemon=True).start()

    def send(self, call: Call) -> Json:
        if os.getpid() != self._pid:
            # Two processes on one socket could each read the other's reward.
            raise RuntimeError("a Client cannot cross a fork; make one in each process")
        if self._closed.is_set():
            raise RuntimeError("the Client is closed")
        backoff = _calls.Backoff(self.endpoint)
        while True:
            try:
                return self._once(call, self.endpoint.timeout_s + call.wait_s)
            except (urllib3.exceptions.HTTPError, ConnectionError, Busy) as error:
                time.sleep(backoff.after(error))

    def try_each(self, calls: list[Call]) -> None:
        """Send calls whose failure the next step reports, or the lease's expiry makes good."""
        if os.getpid() != self._pid:
            return
        with suppress(urllib3.exceptions.HTTPError, ConnectionError):
            for call in calls:
                with suppress(CartproofError):
                    self._once(call, _calls.CONNECT_TIMEOUT_S)

    def _once(self, call: Call, timeout_s: float) -> Json:
        timeout = urllib3.Timeout(connect=_calls.CONNECT_TIMEOUT_S, read=timeout_s)
        reply = self._pool.urlopen(call.method, self._prefix + call.path, call.body, timeout=timeout)
        body = _calls.read(reply.status, reply.data)
        self.endpoint.worth_waiting_for = True
        return body

    def _keep_leases(self) -> None:
        while not self._closed.wait(TICK_S):
            self.try_each(self.leases.due())

    def close(self) -> None:
        if os.getpid() == self._pid:
            self._closed.set()
            self.try_each(self.leases.drop_all())
            self._pool.close()
            self.endpoint.close()


class Episode(EpisodeState):
    """A lease on one phone, renewed until the episode ends, is released, or is forgotten."""

    def __init__(self, client: "Client", started: Json, options: ResetOptions) -> None:
        super().__init__(client._transport.leases, started, options)
        self._client = client

    def step(self, action: Action) -> Step:
        """Act at most once. A bad action is explained in the next observation; a Fault raises."""
        with self._stepping():
            call = _calls.step(self.episode_id, self.observation.turn, action)
            return self._took(self._client._transport.send(call))

    def prompt(self, shorten: int = 0) -> list[Json] | None:
        """Return the chat for the next turn. After an overflow, raise `shorten`; None means none is left."""
        reply = self._client._transport.send(_calls.prompt(self.episode_id, shorten))
        return None if reply["messages"] is None else list(reply["messages"])

    def hint(self) -> Hint:
        """Ask the expert. It changes nothing, but keeps the episode out of success rates."""
        return self._client.hint(self.episode_id)

    def mcp(self) -> MCPAccess:
        """Return the URL and token with which an agent plays this episode, and no other, over MCP."""
        access = self._client._transport.send(_calls.on_episode("GET", self.episode_id, "/mcp"))
        return MCPAccess(self._client.url + access["path"], access["token"])

    def refresh(self) -> None:
        """Catch up with steps that were taken over MCP, all but the screenshot. A Fault raises."""
        with self._stepping():
            self._took(self._client._transport.send(_calls.on_episode("POST", self.episode_id, "/heartbeat")))

    def reward(self, kind: RewardKind | None = None) -> float:
        """Return an ended episode's reward: by default `score` for a tier's task, `hybrid` for a family's."""
        if self.result is None:
            raise RuntimeError("the episode has not ended, or is void, so it has no reward")
        return self.result.reward(kind or default_reward(self._client.status(self.episode_id).get("tier")))

    def release(self) -> None:
        """Give the phone back. An episode that has not ended is void."""
        self._client._transport.try_each(self._leases.drop(self.episode_id))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()


class Client:
    """Talks to `url`, else to CARTPROOF_URL, else to a `cartproof serve` that it starts and stops."""

    def __init__(self, url: str | None = None, **options: Unpack[ClientOptions]) -> None:
        self._transport = _Transport(Endpoint(url, options), Leases(options.get("owner")))
        self._close = weakref.finalize(self, self._transport.close)
        self.url = self._transport.endpoint.url
        self.owner = self._transport.leases.owner

    def reset(self, **options: Unpack[ResetOptions]) -> Episode:
        """Start an episode."""
        return self.group(1, **options)[0]

    def group(self, n: int, **options: Unpack[ResetOptions]) -> list[Episode]:
        """Start n episodes of one task from one start state, all or none."""
        reply = self._transport.send(_calls.reset(n, self.owner, options))
        return [Episode(self, started, options) for started in reply["episodes"]]

    def tasks(self, n: int | None = None, **selection: Unpack[Selection]) -> list[Task]:
        """List the first n tasks of a selection, or all of it."""
        listing = _calls.Listing(n, selection)
        while call := listing.next_call():
            listing.add(self._transport.send(call))
        return listing.tasks

    def devices(self) -> list[Json]:
        """Describe the server's devices."""
        return list(self._transport.send(_calls.devices())["devices"])

    def status(self, episode_id: str) -> Json:
        """Describe an episode, live or stored."""
        return self._transport.send(_calls.on_episode("GET", episode_id))

    def hint(self, episode_id: str) -> Hint:
        """Ask the expert about a live episode that another holds, such as an OpenEnv session."""
        return Hint.from_json(self._transport.send(_calls.hint(episode_id)))

    def stream(self, **options: Unpack[StreamOptions]) -> Stream:
        """Follow every verdict from now on, or from `after`."""
        return Stream(self._transport.endpoint, options)

    def openenv_url(self) -> str:
        """Return a base URL for OpenEnv clients. Its password opens that protocol and nothing else."""
        return self._transport.endpoint.openenv_url()

    def close(self) -> None:
        """Release this client's episodes, and stop the server if it started one."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
