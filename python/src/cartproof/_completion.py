"""Reading a chat completion, by the rules of internal/eval/model/reply.go."""

import json
from typing import Any, Literal, NamedTuple

from cartproof._chat import model_failed, overflowed
from cartproof.model import Json

_FINISHED = {
    "stop",
    "tool_calls",
    "function_call",
    "end_turn",
    "stop_sequence",
    "tool_use",
    "eos",
    "eos_token",
}
_AT_LIMIT = {"length", "max_tokens"}
_CUT_SHORT = {"repetition", "content_filter", "refusal"}
_CONTEXT_FULL = {"model_length", "model_context_window_exceeded"}
# No endpoint's own limit on a reply is below the first, in tokens, and no context below the second.
_LEAST_LIMIT, _LEAST_CONTEXT = 256, 2000


class Reply(NamedTuple):
    text: str
    ending: Literal["finished", "cut_off", "no_room"]
    """With no_room, the reply was cut off because the prompt filled the context."""


def read(body: Any, request: Json) -> Reply | None:
    """Return the model's reply, or None if the prompt was refused as too long. A failure raises."""
    try:
        choice = body["choices"][0]
        text = _text(choice["message"])
    except (LookupError, TypeError, AttributeError):
        # Gateways report a failure upstream with status 200.
        if overflowed(200, str(body)):
            return None
        raise model_failed(f"the reply is no chat completion: {str(body)[:300]}") from None
    reason = str(choice.get("finish_reason") or "").lower()
    if reason in _FINISHED or (text and not reason):
        return Reply(text, "finished")
    if reason in _CONTEXT_FULL or (reason in _AT_LIMIT and _filled_context(body.get("usage") or {}, request)):
        return Reply(text, "no_room")
    if reason in _AT_LIMIT | _CUT_SHORT:
        return Reply(text, "cut_off")
    raise model_failed(f"the server broke off the reply, with finish_reason {reason[:60]!r}")


def _filled_context(usage: Json, request: Json) -> bool:
    # Most servers call a full context "length" too, but it comes before the reply's own limit.
    limit = request.get("max_completion_tokens") or request.get("max_tokens") or _LEAST_LIMIT
    prompt, completion = usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0
    return prompt >= _LEAST_CONTEXT and completion < limit


def _text(message: Json) -> str:
    content = message.get("content") or ""
    if not isinstance(content, str):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    calls = [_call(call["function"]) for call in message.get("tool_calls") or []]
    if calls and "{" in content:
        # A draft beside the call would count as a second action.
        content = ""
    return "\n".join([content, *calls]).strip()


def _call(function: Json) -> str:
    """Write a call that the server parsed out of the reply back into it."""
    arguments = function.get("arguments") or "{}"
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments)
    return f'<tool_call>\n{{"name": {json.dumps(function["name"])}, "arguments": {arguments}}}\n</tool_call>'
