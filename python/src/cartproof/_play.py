"""One episode against an OpenAI-compatible endpoint. It needs the extra `play`."""

import ipaddress
import os
from collections.abc import Iterator, Mapping
from contextlib import AsyncExitStack, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Unpack
from urllib.parse import urlsplit

import openai

from cartproof import _chat, _completion
from cartproof._completion import Reply
from cartproof._leases import EpisodeState
from cartproof.aio import AsyncClient
from cartproof.client import Client
from cartproof.model import Json, ResetOptions, RewardKind, Step, check_reward

_PATH = "/chat/completions"
_RETRIES = 5
_TIMEOUT_S = 300.0


@dataclass(frozen=True, slots=True)
class Exchange:
    """One step of a rollout: the chat that the model was sent, what it said, and what came of that."""

    prompt: list[Json]
    reply: str
    result: Step


@dataclass(frozen=True, slots=True)
class Rollout:
    """An episode that was played to its end."""

    episode_id: str
    task_id: str
    env_fingerprint: str
    steps: list[Exchange]
    reward: float


class _Game:
    """All of playing but the I/O, so that play and aplay decide alike."""

    def __init__(self, model: str, sampling: Mapping[str, Any] | None, reward: RewardKind | None) -> None:
        check_reward(reward)
        self._fields = dict(sampling or {})
        if taken := self._fields.keys() & {"model", "messages", "stream"}:
            raise ValueError(f"sampling cannot set {min(taken)}; leave it out")
        self._fields["model"] = model
        self.steps: list[Exchange] = []
        # What did not fit once stays out for the rest of the episode.
        self.shorten = 0
        self._prompt: list[Json] = []
        self._reply: Reply | None = None

    def request(self, prompt: list[Json]) -> Json:
        self._prompt, self._reply = prompt, None
        return self._fields | {"messages": prompt}

    def read(self, body: object) -> None:
        self._reply = _completion.read(body, self._fields)

    def wants_shorter(self) -> bool:
        if self._reply and self._reply.ending != "no_room":
            return False
        self.shorten += 1
        return True

    def action(self) -> str:
        if self._reply is None:
            raise _chat.does_not_fit("serve a longer context")
        if self._reply.ending == "no_room":
            # There was no shorter prompt.
            self.shorten -= 1
        return _chat.action_of(self._reply.text, self._reply.ending == "finished")

    def took(self, result: Step) -> None:
        assert self._reply is not None
        self.steps.append(Exchange(self._prompt, self._reply.text, result))
        self._reply = None

    def rollout(self, episode: EpisodeState, reward: float) -> Rollout:
        return Rollout(episode.episode_id, episode.task_id, episode.env_fingerprint, self.steps, reward)


def play(
    endpoint: str | openai.OpenAI,
    model: str,
    *,
    client: Client | None = None,
    sampling: Mapping[str, Any] | None = None,
    reward: RewardKind | None = None,
    **options: Unpack[ResetOptions],
) -> Rollout:
    """Let a model play one episode. A failure of the phone or the endpoint raises Fault.

    `endpoint` is a base URL, or a client with your own key, retries and timeout. `sampling` holds more
    fields for each request. Without `client`, one is made for this episode. `options` go to its reset.
    """
    game = _Game(model, sampling, reward)
    with ExitStack() as stack:
        if isinstance(endpoint, str):
            settings, http = _settings(endpoint), openai.DefaultHttpxClient(follow_redirects=False)
            endpoint = stack.enter_context(openai.OpenAI(**settings, http_client=http))
        client = client or stack.enter_context(Client(sim=1))
        episode = stack.enter_context(client.reset(**options))
        while not episode.done:
            while prompt := episode.prompt(game.shorten):
                with _asking(endpoint.api_key):
                    game.read(endpoint.post(_PATH, body=game.request(prompt), cast_to=object))
                if not game.wants_shorter():
                    break
            game.took(episode.step(game.action()))
        return game.rollout(episode, episode.reward(reward))


async def aplay(
    endpoint: str | openai.AsyncOpenAI,
    model: str,
    *,
    client: AsyncClient | None = None,
    sampling: Mapping[str, Any] | None = None,
    reward: RewardKind | None = None,
    **options: Unpack[ResetOptions],
) -> Rollout:
    """play for asyncio."""
    game = _Game(model, sampling, reward)
    async with AsyncExitStack() as stack:
        if isinstance(endpoint, str):
            settings, http = _settings(endpoint), openai.DefaultAsyncHttpxClient(follow_redirects=False)
            endpoint = await stack.enter_async_context(openai.AsyncOpenAI(**settings, http_client=http))
        client = client or await stack.enter_async_context(AsyncClient(sim=1))
        episode = await stack.enter_async_context(await client.reset(**options))
        while not episode.done:
            while prompt := await episode.prompt(game.shorten):
                with _asking(endpoint.api_key):
                    game.read(await endpoint.post(_PATH, body=game.request(prompt), cast_to=object))
                if not game.wants_shorter():
                    break
            game.took(await episode.step(game.action()))
        return game.rollout(episode, await episode.reward(reward))


@contextmanager
def _asking(key: str) -> Iterator[None]:
    """Turn an endpoint's failure into a Fault, unless a shorter prompt may cure it."""
    try:
        yield
    except (openai.APIError, ValueError) as error:
        if isinstance(error, openai.APIStatusError) and _chat.overflowed(error.status_code, error.message):
            return
        # Endpoints repeat the key in their errors, so the cause is not chained.
        said = f"{error} {error.__cause__ or ''}".strip()
        said = said.replace(key, "[hidden]") if key else said
        raise _chat.model_failed(f"the model's endpoint failed: {said[:400]}") from None


def _settings(base_url: str) -> Json:
    url = urlsplit(base_url.strip())
    if url.scheme not in ("http", "https") or not url.hostname:
        raise ValueError("the endpoint must be an http or https URL, such as http://127.0.0.1:8000/v1")
    key = os.environ.get("CARTPROOF_MODEL_API_KEY", "").strip()
    if not key and _may_have_openai_key(url.scheme, url.hostname):
        key = os.environ.get("OPENAI_API_KEY", "").strip()
    return {
        "base_url": url._replace(path=url.path.rstrip("/").removesuffix(_PATH)).geturl(),
        # Given none, the library would send OpenAI's key to any host.
        "api_key": key or "EMPTY",
        "max_retries": _RETRIES,
        "timeout": _TIMEOUT_S,
    }


def _may_have_openai_key(scheme: str, host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost" or (scheme, host) == ("https", "api.openai.com")
