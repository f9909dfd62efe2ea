"""What the adapters share about a model's chat. The server words every prompt."""

import base64
import io
import re
from collections.abc import Mapping
from typing import Any, cast

from cartproof.errors import Fault
from cartproof.model import Json, ResetOptions

# Trainers start far more episodes at once than a server has phones.
QUEUE_S = 3600.0

# The wordings of internal/eval/model/failure.go.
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


def overflowed(status: int, message: str) -> bool:
    """Tell whether an endpoint's error says that the prompt is too long."""
    return status == 413 or _OVERFLOW.search(message) is not None


def model_failed(why: str) -> Fault:
    return Fault("AGENT_FAILED", why)


def does_not_fit(remedy: str) -> Fault:
    return model_failed(f"the task and one screen alone do not fit; {remedy}, or lower screenshot_max_side")


def action_of(reply: str, finished: bool) -> str:
    """Return what to send. In a reply that was cut off, what looks like an action may be a draft."""
    return reply if finished else ""


def options_of(row: Mapping[str, Any], defaults: Mapping[str, Any]) -> ResetOptions:
    """Return the options in a dataset row's column `reset`, on top of the defaults."""
    if not isinstance(row.get("reset"), Mapping):
        raise ValueError('each row needs the column "reset", such as {"reset": {"task_id": ID}}')
    options = _without_nulls(defaults) | _without_nulls(row["reset"])
    if not options.keys() & {"task_id", "task", "seed", "from", "from_"}:
        raise ValueError(
            'give "reset" a task_id or a seed, or the rollouts of a group would not share a task'
        )
    if "request_id" in options:
        raise ValueError('leave request_id out of "reset", or the rollouts of a group would be one episode')
    return cast(ResetOptions, options)


def _without_nulls(fields: Mapping[str, Any]) -> Json:
    # Arrow gives each row the fields of every other, as nulls.
    return {
        name: _without_nulls(value) if isinstance(value, Mapping) else value
        for name, value in fields.items()
        if value is not None
    }


def for_template(messages: list[Json], sees_images: bool) -> list[Json]:
    """Return a chat as a local model takes it. A vision model's has its content in parts, images decoded."""
    if sees_images:
        return [message | {"content": _parts(message["content"])} for message in messages]
    # A text model's template would drop a screenshot without a word.
    if not all(isinstance(message["content"], str) for message in messages):
        raise ValueError("the prompt has screenshots, but the model reads only text; use mode dom")
    return messages


def _parts(content: str | list[Json]) -> list[Json]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [_image(part["image_url"]["url"]) if part["type"] == "image_url" else part for part in content]


def _image(data_url: str) -> Json:
    # Imported here, as play() needs no Pillow.
    from PIL import Image

    file = io.BytesIO(base64.b64decode(data_url.partition(",")[2]))
    return {"type": "image", "image": Image.open(file).convert("RGB")}
