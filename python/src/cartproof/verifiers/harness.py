"""The default harness: one chat completion a turn."""

import ssl
from functools import cached_property

import openai
import verifiers.v1 as vf
from verifiers.v1.dialects.chat import message_to_wire

_RETRIES = 5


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
            body = {"model": ctx.model, "messages": [message_to_wire(message) for message in messages]}
            await model.post("/chat/completions", body=body, cast_to=object)
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")
