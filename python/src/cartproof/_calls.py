"""The control port's calls, with no I/O, so that both clients make them alike."""

import json
import random
import sys
import time
import uuid
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from cartproof import errors
from cartproof.model import Action, Json, ResetOptions, Selection, Task
from cartproof.server import Endpoint

# These five are the server's.
MAX_ACTION_BYTES = 64 << 10
MAX_BODY_BYTES = 1 << 20
MAX_PAGE = 1000
DEFAULT_WAIT_S = 30.0
DEFAULT_LEASE_TTL_S = 300.0

CONNECT_TIMEOUT_S = 10.0
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.05, 2.0


@dataclass(frozen=True, slots=True)
class Call:
    """One request. Each is safe to send twice."""

    method: str
    path: str
    body: bytes | None = None
    wait_s: float = 0.0
    """How long the server may queue it, on top of the client's timeout."""


def reset(n: int, owner: str, options: ResetOptions) -> Call:
    body: Json = {"n": n, "owner": owner, "request_id": uuid.uuid4().hex} | _given(dict(options))
    if "from_" in body:
        body["from"] = body.pop("from_")
    return Call("POST", "/v1/groups", _encode(body), body.get("wait_s", DEFAULT_WAIT_S))


def step(episode_id: str, turn: int, action: Action) -> Call:
    return on_episode("POST", episode_id, "/steps", b'{"turn":%d,"action":%b}' % (turn, _action(action)))


def prompt(episode_id: str, shorten: int) -> Call:
    return on_episode("GET", episode_id, with_query("/prompt", {"shorten": shorten}))


def hint(episode_id: str) -> Call:
    return on_episode("GET", episode_id, "/hint")


def on_episode(method: str, episode_id: str, verb: str = "", body: bytes | None = None) -> Call:
    return Call(method, f"/v1/episodes/{quote(episode_id, safe='')}{verb}", body)


def release_owner(owner: str) -> Call:
    return Call("DELETE", with_query("/v1/episodes", {"owner": owner}))


class Listing:
    """Gathers a selection's tasks, a page at a time."""

    def __init__(self, n: int | None, selection: Selection) -> None:
        if n is not None and n < 1:
            raise ValueError(f"n must be 1 or more, or None for all tasks, not {n}")
        self.tasks: list[Task] = []
        self._wanted = n or sys.maxsize
        self._selection = selection

    def next_call(self) -> Call | None:
        have = len(self.tasks)
        page = {"offset": have, "n": min(self._wanted - have, MAX_PAGE)}
        return Call("GET", with_query("/v1/tasks", {**self._selection, **page})) if page["n"] else None

    def add(self, page: Json) -> None:
        self.tasks += map(Task.from_json, page["tasks"])
        # Past its total, a selection starts again.
        self._wanted = min(self._wanted, page["total"] if page["tasks"] else len(self.tasks))
        del self.tasks[self._wanted :]


def devices() -> Call:
    return Call("GET", "/v1/devices")


def with_query(path: str, query: Json) -> str:
    return f"{path}?{urlencode(_given(query), doseq=True)}"


def _given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _plain(value: Any) -> Any:
    # A policy's numbers are often NumPy's or PyTorch's.
    return value.tolist() if hasattr(value, "tolist") else dict(value)


def _encode(value: object) -> bytes:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_plain)
    # A lone surrogate becomes JSON's own escape for it.
    return text.encode(errors="backslashreplace")


def _action(action: Action) -> bytes:
    """Encode anything, so that a bad action reaches the server and is refused as an invalid action."""
    try:
        encoded = _encode(action)
    except (TypeError, ValueError, RecursionError):
        return b'"a value that JSON cannot hold"'
    if len(encoded) > MAX_BODY_BYTES - len(b'{"turn":1000,"action":}'):
        # Too long for an action, but not for a request. A part of the reply might hold a draft.
        return _encode("." * (MAX_ACTION_BYTES + 1))
    return encoded


def read(status: int, data: bytes) -> Json:
    """Return a reply's body or raise its error. ConnectionError means: send it again."""
    try:
        body: Json = json.loads(data)
        if status == 200:
            return body
        error = errors.from_reply(body["error"]["code"], body["error"]["message"], body["error"]["fault"])
    except (ValueError, KeyError, TypeError):
        raise ConnectionError(f"HTTP {status} with a body that is not cartproof's") from None
    raise error


class Backoff:
    """Paces the repeats of one call, for `retry_s` from its first failure, and again from a drain's end."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._deadline: float | None = None
        self._pause = _FIRST_PAUSE_S
        self._saw_drain = self._saw_exit = False

    def after(self, cause: BaseException) -> float:
        """Return the pause before the next try, or raise Busy or Unreachable."""
        if isinstance(cause, errors.Busy) and cause.code != "DRAINING":
            raise cause
        draining = isinstance(cause, errors.Busy)
        if draining:
            self._endpoint.worth_waiting_for = self._saw_drain = True
        elif self._saw_drain and not self._saw_exit:
            self._saw_exit, self._deadline, self._pause = True, None, _FIRST_PAUSE_S
        now = time.monotonic()
        self._deadline = self._deadline or now + self._endpoint.retry_s
        if now >= self._deadline:
            if draining:
                raise cause
            raise errors.Unreachable(
                "UNREACHABLE",
                f"no server answers at {self._endpoint.url} ({str(cause) or type(cause).__name__}); "
                "start 'cartproof serve', or fix CARTPROOF_URL",
            ) from cause
        pause, self._pause = self._pause, min(2 * self._pause, _LONGEST_PAUSE_S)
        return min(pause * random.uniform(0.5, 1), self._deadline - now)
