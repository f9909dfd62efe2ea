"""The default harness: one chat completion a turn."""

import re
import ssl
from functools import cached_property

import openai
import verifiers.v1 as vf
from verifiers.v1.dialects.chat import message_to_wire

from cartproof.verifiers.prompt import shortened

_RETRIES = 5
# The wordings of internal/eval/model/failure.go. The framework's own list lacks SGLang's and llama.cpp's.
_OVERFLOW = re.compile(
    r"context_length_exceeded|exceeds the context window|request too large"
    r"|maximum (context|model|prompt) length|context length is only|at most \d+ image"
    r"|longer than the model.{1,6}s context length|exceeds the maximum allowed (input )?length"
    r"|image count \d+ exceeds|(prompt|input) is too long|exceed context limit|request_too_large"
    r"|too many images|exceed_context_size|exceeds the available context|larger than the max context"
    r"|context size has been exceeded|exceeds the maximum number of tokens"
    r"|reduce the length of the messages",
    re.IGNORECASE,
)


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
            chat = [message_to_wire(message) for message in messages]
            while True:
                try:
                    body = {"model": ctx.model, "messages": chat}
                    await model.post("/chat/completions", body=body, cast_to=object)
                    return vf.ProgramResult(exit_code=0, stdout="", stderr="")
                except openai.APIStatusError as error:
                    # An error would void just the long episodes, which are mostly the failing ones.
                    overflowed = error.status_code == 413 or _OVERFLOW.search(error.message)
                    if not overflowed or (shorter := shortened(chat)) is None:
                        raise
                    chat = shorter
