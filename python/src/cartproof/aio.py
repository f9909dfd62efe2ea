"""The client for asyncio. It needs the extra `async`."""

import asyncio
from contextlib import suppress
from typing import Self, Unpack

from cartproof import _calls
from cartproof._calls import Call
from cartproof._extras import needs
from cartproof._leases import TICK_S, EpisodeState, Leases
from cartproof._stream import AsyncStream, StreamOptions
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

with needs("async"):
    import aiohttp

_NO_ANSWER = (aiohttp.ClientError, OSError)


class AsyncEpisode(EpisodeState):
    """Episode for asyncio."""

    def __init__(self, client: "AsyncClient", started: Json, options: ResetOptions) -> None:
        super().__init__(client._leases, started, options)
        self._client = client

    async def step(self, action: Action) -> Step:
        """Act at most once. A bad action is explained in the next observation; a Fault raises."""
        with self._stepping():
            call = _calls.step(self.episode_id, self.observation.turn, action)
            return self._took(await self._client._send(call))

    async def prompt(self, shorten: int = 0) -> list[Json] | None:
        """Return the chat for the next turn. After an overflow, raise `shorten`; None means none is left."""
        reply = await self._client._send(_calls.prompt(self.episode_id, shorten))
        return None if reply["messages"] is None else list(reply["messages"])

    async def hint(self) -> Hint:
        """Ask the expert. It changes nothing, but keeps the episode out of success rates."""
        return await self._client.hint(self.episode_id)

    async def mcp(self) -> MCPAccess:
        """Return the URL and token with which an agent plays this episode, and no other, over MCP."""
        access = await self._client._send(_calls.on_episode("GET", self.episode_id, "/mcp"))
        return MCPAccess(self._client.url + access["path"], access["token"])

    async def refresh(self) -> None:
        """Catch up with steps that were taken over MCP, all but the screenshot. A Fault raises."""
        with self._stepping():
            self._took(await self._client._send(_calls.on_episode("POST", self.episode_id, "/heartbeat")))

    async def reward(self, kind: RewardKind | None = None) -> float:
        """Return an ended episode's reward: by default `score` for a tier's task, `hybrid` for a family's."""
        if self.result is None:
            raise RuntimeError("the episode has not ended, or is void, so it has no reward")
        kind = kind or default_reward((await self._client.status(self.episode_id)).get("tier"))
        return self.result.reward(kind)

    async def release(self) -> None:
        """Give the phone back. An episode that has not ended is void."""
        await self._client._try_each(self._leases.drop(self.episode_id))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.release()


class AsyncClient:
    """Client for asyncio. Make it inside the loop that uses it, which also sends its heartbeats."""

    def __init__(self, url: str | None = None, **options: Unpack[ClientOptions]) -> None:
        loop = asyncio.get_running_loop()
        self._endpoint = Endpoint(url, options)
        self._leases = Leases(options.get("owner"))
        self.url = self._endpoint.url
        self.owner = self._leases.owner
        # With a limit, queued resets could take every connection from the steps that would free a phone.
        connector = aiohttp.TCPConnector(limit=0)
        self._session = aiohttp.ClientSession(connector=connector, headers=self._endpoint.headers)
        self._keeper = loop.create_task(self._keep_leases())

    async def reset(self, **options: Unpack[ResetOptions]) -> AsyncEpisode:
        """Start an episode."""
        return (await self.group(1, **options))[0]

    async def group(self, n: int, **options: Unpack[ResetOptions]) -> list[AsyncEpisode]:
        """Start n episodes of one task from one start state, all or none."""
        reply = await self._send(_calls.reset(n, self.owner, options))
        return [AsyncEpisode(self, started, options) for started in reply["episodes"]]

    async def tasks(self, n: int | None = None, **selection: Unpack[Selection]) -> list[Task]:
        """List the first n tasks of a selection, or all of it."""
        listing = _calls.Listing(n, selection)
        while call := listing.next_call():
            listing.add(await self._send(call))
        return listing.tasks

    async def devices(self) -> list[Json]:
        """Describe the server's devices."""
        return list((await self._send(_calls.devices()))["devices"])

    async def status(self, episode_id: str) -> Json:
        """Describe an episode, live or stored."""
        return await self._send(_calls.on_episode("GET", episode_id))

    async def hint(self, episode_id: str) -> Hint:
        """Ask the expert about a live episode that another holds, such as an OpenEnv session."""
        return Hint.from_json(await self._send(_calls.hint(episode_id)))

    def stream(self, **options: Unpack[StreamOptions]) -> AsyncStream:
        """Follow every verdict from now on, or from `after`."""
        return AsyncStream(self._endpoint, options)

    async def close(self) -> None:
        """Release this client's episodes, and stop the server if it started one."""
        if self._session.closed:
            return
        self._keeper.cancel()
        try:
            await self._try_each(self._leases.drop_all())
        finally:
            await self._session.close()
            await asyncio.to_thread(self._endpoint.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _send(self, call: Call) -> Json:
        backoff = _calls.Backoff(self._endpoint)
        while True:
            try:
                return await self._once(call, self._endpoint.timeout_s + call.wait_s)
            except (*_NO_ANSWER, Busy) as error:
                await asyncio.sleep(backoff.after(error))

    async def _try_each(self, calls: list[Call]) -> None:
        """Send calls whose failure the next step reports, or the lease's expiry makes good."""
        with suppress(*_NO_ANSWER):
            for call in calls:
                with suppress(CartproofError):
                    await self._once(call, _calls.CONNECT_TIMEOUT_S)

    async def _once(self, call: Call, timeout_s: float) -> Json:
        timeout = aiohttp.ClientTimeout(sock_connect=_calls.CONNECT_TIMEOUT_S, sock_read=timeout_s)
        url = self.url + call.path
        async with self._session.request(call.method, url, data=call.body, timeout=timeout) as reply:
            body = _calls.read(reply.status, await reply.read())
        self._endpoint.worth_waiting_for = True
        return body

    async def _keep_leases(self) -> None:
        while True:
            await asyncio.sleep(TICK_S)
            await self._try_each(self._leases.due())
