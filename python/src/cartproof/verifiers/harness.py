"""The default harness: one chat completion a turn."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import openai
import verifiers.v1 as vf
from verifiers.v1.dialects.chat import message_to_wire

from cartproof import _chat, _completion
from cartproof.aio import AsyncEpisode
from cartproof.model import Json

_RETRIES = 5


@dataclass
class Seat:
    """What the environment and the harness share of one episode."""

    episode: AsyncEpisode
    shorten: int = 0
    action: str | None = None


# The framework makes the two apart, and gives both only the trace.
_seats: dict[str, Seat] = {}


@contextmanager
def seated(trace: vf.Trace, episode: AsyncEpisode) -> Iterator[Seat]:
    """Have the harness take a trace's prompts from an episode."""
    _seats[trace.id] = seat = Seat(episode)
    try:
        yield seat
    finally:
        del _seats[trace.id]


def _newer_half(messages: list[Json]) -> list[Json] | None:
    """Shorten the chat of OpenEnv's task set, which repeats the task in every observation."""
    turns = [i for i, message in enumerate(messages) if message["role"] == "user"]
    return [*messages[: turns[0]], *messages[turns[len(turns) // 2] :]] if len(turns) > 1 else None


class ChatHarness(vf.Harness[vf.HarnessConfig]):
    """Gives the model no tools, since a shell on this host could read the key, and so the answers.

    It runs in this process, where the framework's own tool-less harness starts one each turn.
    """

    APPENDS_SYSTEM_PROMPT = True
    SUPPORTS_RESUME = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        # Loading the certificates would cost more than the rest of a turn.
        return ssl.create_default_context()

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: vf.TaskData,
    ) -> vf.ProgramResult:
        system, prompt = self.resolve_prompt(data)
        messages = [vf.SystemMessage(content=system)] if system else []
        messages += [vf.UserMessage(content=prompt)] if isinstance(prompt, str) else prompt or []
        # The endpoint is the framework's recorder. It adds the sampling settings, and has the deadline.
        async with openai.AsyncOpenAI(
            base_url=endpoint,
            api_key=secret,
            max_retries=_RETRIES,
            timeout=None,
            http_client=openai.DefaultAsyncHttpxClient(verify=self._tls, trust_env=False),
        ) as model:
            seat = _seats.get(trace.id)
            chat = await seat.episode.prompt(seat.shorten) if seat else list(map(message_to_wire, messages))
            while True:
                try:
                    body = {"model": ctx.model, "messages": chat}
                    completion = await model.post("/chat/completions", body=body, cast_to=object)
                    if seat and (reply := _completion.read(completion, body)):
                        seat.action = _chat.action_of(reply.text, reply.ending == "finished")
                    return vf.ProgramResult(exit_code=0, stdout="", stderr="")
                except openai.APIStatusError as error:
                    # An error would void just the long episodes, which are mostly the failing ones.
                    if not _chat.overflowed(error.status_code, error.message):
                        raise
                    if seat:
                        seat.shorten += 1
                    chat = await seat.episode.prompt(seat.shorten) if seat else _newer_half(chat or [])
                    if chat is None:
                        raise
