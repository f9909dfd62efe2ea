"""What the model is told and shown."""

import base64

import verifiers.v1 as vf

from cartproof.model import Json, Mode, Observation

_TURNS_USED = "Actions used: "

_TARGETS = {
    "dom": 'TARGET is "index": N, the number of an element on the latest screen.',
    "cua": 'TARGET is "x": X, "y": Y, a point within the stated size of the screen.',
    "both": 'TARGET is "index": N for an element on the latest screen, or "x": X, "y": Y for a point.',
}

_RULES = """\
You operate a shopping app on an Android phone. Each turn you see the screen, and reply with \
exactly one JSON action:

{"action_type": "click", TARGET}
{"action_type": "input_text", TARGET, "text": "..."} types and presses Enter; add "clear_text": true \
to replace what is there
{"action_type": "scroll", "direction": "down"} or "up"
{"action_type": "navigate_back"}
{"action_type": "needs_confirmation"} asks the user just before you place an order, if the task wants that
{"action_type": "answer", "text": "..."} finishes with an answer or a report
{"action_type": "status", "goal_status": "complete"} finishes; use "infeasible" if the task cannot be done

"""


def system_prompt(mode: Mode) -> str:
    return _RULES + _TARGETS[mode]


def user_message(shown: Observation) -> vf.UserMessage:
    lines = [f"Task: {shown.instruction}"] if shown.turn == 0 else []
    lines.append(f"{_TURNS_USED}{shown.turn} of {shown.max_turns}.")
    # After a tap on a field in the last turn, the message allows its typing and Enter.
    if shown.turn >= shown.max_turns and "you may still" not in (shown.message or ""):
        lines.append("Only answer or status is left to you.")
    lines += filter(None, [shown.message, shown.text])
    if shown.screenshot is None:
        return vf.UserMessage(content="\n".join(lines))
    lines.append("The screen is {} wide and {} high.".format(*shown.screen))
    image = vf.ImageUrlSource(url="data:image/png;base64," + base64.b64encode(shown.screenshot).decode())
    return vf.UserMessage(
        content=[vf.TextContentPart(text="\n".join(lines)), vf.ImageUrlContentPart(image_url=image)]
    )


def shortened(messages: list[Json]) -> list[Json] | None:
    """Drop the older half of a chat's turns but keep its task, or return None if only one is left."""
    turns = [i for i, message in enumerate(messages) if message["role"] == "user"]
    if len(turns) < 2:
        return None
    first, kept = messages[turns[0]]["content"], turns[len(turns) // 2]
    opening = first if isinstance(first, str) else first[0].get("text", "")
    # Only our own first message has the task. OpenEnv repeats it in every observation.
    task = opening.rpartition(_TURNS_USED)[0]
    content = messages[kept]["content"]
    if isinstance(content, str):
        content = task + content
    elif task:
        content = [content[0] | {"text": task + content[0]["text"]}, *content[1:]]
    return [*messages[: turns[0]], {"role": "user", "content": content}, *messages[kept + 1 :]]
