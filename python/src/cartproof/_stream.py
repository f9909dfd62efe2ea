"""The stream of events, which resumes after a lost connection."""

import asyncio
import json
import time
from collections.abc import Mapping, Sequence
from typing import Any, Self, TypedDict

from websockets.asyncio import client as async_ws
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.http11 import Response
from websockets.sync import client as sync_ws

from cartproof import _calls
from cartproof.model import Json
from cartproof.server import Endpoint


class StreamOptions(TypedDict, total=False):
    """Where to start, and which events to keep. Without `after`, only new events come."""

    after: int | None
    episode: str | Sequence[str]
    device: str | Sequence[str]
    type: str | Sequence[str]
    verifier: str | Sequence[str]
    status: str | Sequence[str]
    labels: Mapping[str, str]


class _Cursor:
    def __init__(self, endpoint: Endpoint, options: StreamOptions) -> None:
        self._endpoint = endpoint
        self._query: Json = dict(options)
        self._query["label"] = [f"{key}={value}" for key, value in self._query.pop("labels", {}).items()]
        self.after: int | None = self._query.pop("after", None)
        """The seq of the latest event, from which another stream can resume."""
        self._closed = False

    def _dialing(self) -> dict[str, Any]:
        path = _calls.with_query("/v1/stream", self._query | {"after": self.after})
        return {
            "uri": self._endpoint.url.replace("http", "ws", 1) + path,
            "additional_headers": self._endpoint.headers,
            "open_timeout": _calls.CONNECT_TIMEOUT_S,
            "close_timeout": 1,
            "max_size": None,
            "proxy": None,
        }

    def _opened(self, handshake: Response | None) -> None:
        self._endpoint.worth_waiting_for = True
        if handshake:
            self.after = int(handshake.headers["Cartproof-Seq"])

    def _event(self, message: str | bytes) -> Json:
        event: Json = json.loads(message)
        self.after = event["seq"]
        return event


def _raise_refusal(error: Exception) -> None:
    if isinstance(error, InvalidStatus) and error.response.status_code < 500:
        try:
            _calls.read(error.response.status_code, bytes(error.response.body))
        except ConnectionError:
            return


class Stream(_Cursor):
    """Events as dicts, in order and once each. A `gap` event stands for any that are gone."""

    def __init__(self, endpoint: Endpoint, options: StreamOptions) -> None:
        super().__init__(endpoint, options)
        self._socket = self._connect()

    def _connect(self) -> sync_ws.ClientConnection:
        backoff = _calls.Backoff(self._endpoint)
        while True:
            try:
                socket: sync_ws.ClientConnection = sync_ws.connect(**self._dialing()).__enter__()
            except (OSError, EOFError, WebSocketException) as error:
                _raise_refusal(error)
                time.sleep(backoff.after(error))
            else:
                self._opened(socket.response)
                return socket

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Json:
        while not self._closed:
            try:
                return self._event(self._socket.recv())
            except WebSocketException:
                if not self._closed:
                    self._socket = self._connect()
        self._socket.close()
        raise StopIteration

    def close(self) -> None:
        """End the stream, and with it a loop that another thread is running over it."""
        self._closed = True
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncStream(_Cursor):
    """Stream for asyncio. It connects on `async with`, or else at the first event asked for."""

    _socket: async_ws.ClientConnection | None = None

    async def _connect(self) -> async_ws.ClientConnection:
        backoff = _calls.Backoff(self._endpoint)
        while self._socket is None:
            try:
                self._socket = await async_ws.connect(**self._dialing())
            except (OSError, EOFError, WebSocketException) as error:
                _raise_refusal(error)
                await asyncio.sleep(backoff.after(error))
            else:
                self._opened(self._socket.response)
        return self._socket

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Json:
        while not self._closed:
            socket = await self._connect()
            try:
                return self._event(await socket.recv())
            except WebSocketException:
                self._socket = None
        raise StopAsyncIteration

    async def close(self) -> None:
        self._closed = True
        if self._socket:
            await self._socket.close()

    async def __aenter__(self) -> Self:
        await self._connect()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
