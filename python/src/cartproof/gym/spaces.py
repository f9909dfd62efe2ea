"""The spaces of actions and observations, and observations as members of theirs."""

import io
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from PIL import Image

from cartproof.model import Action, Element, Json, Mode, Observation

_TEXTS = ("text", "description", "resource_id", "class", "hint")
_FLAGS = ("clickable", "editable", "focused", "scrollable", "checked", "selected", "disabled")
_MOST_TURNS = 1001
_MOST_ELEMENTS = 100_000


class _Unflattenable(spaces.Space[Any]):
    @property
    def is_np_flattenable(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class AnyText(_Unflattenable):
    """Any string. Gymnasium's Text wants a list of characters, and a screen may show any."""

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return self.np_random.bytes(4).hex()

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


class Actions(_Unflattenable):
    """An action as a dict, or a model's text. Samples click, scroll and go back, but never finish."""

    def sample(self, mask: Any = None, probability: Any = None) -> Action:
        choices: list[Action] = [
            {"action_type": "click", "index": int(self.np_random.integers(40))},
            {"action_type": "scroll", "direction": str(self.np_random.choice(["up", "down"]))},
            {"action_type": "navigate_back"},
        ]
        return choices[self.np_random.choice(len(choices), p=[0.8, 0.15, 0.05])]

    def contains(self, x: Any) -> bool:
        return isinstance(x, dict | str)


def observation_space(mode: Mode, size: tuple[int, int]) -> spaces.Dict:
    fields: dict[str, spaces.Space[Any]] = {
        "instruction": AnyText(),
        "message": AnyText(),
        "turn": spaces.Discrete(_MOST_TURNS + 1),
        "max_turns": spaces.Discrete(_MOST_TURNS),
    }
    if mode != "cua":
        element: dict[str, spaces.Space[Any]] = {
            "index": spaces.Discrete(_MOST_ELEMENTS),
            "bounds": spaces.Box(0, np.iinfo(np.int32).max - 1, (4,), np.int32),
            **{name: AnyText() for name in _TEXTS},
            **{name: spaces.Discrete(2) for name in _FLAGS},
        }
        fields |= {"text": AnyText(), "elements": spaces.Sequence(spaces.Dict(element))}
    if mode != "dom":
        fields["screenshot"] = spaces.Box(0, 255, (size[1], size[0], 3), np.uint8)
    return spaces.Dict(fields)


def to_space(observation: Observation, mode: Mode, size: tuple[int, int]) -> Json:
    shown: Json = {
        "instruction": observation.instruction,
        "message": observation.message,
        "turn": np.int64(observation.turn),
        "max_turns": np.int64(observation.max_turns),
    }
    if mode != "cua":
        shown |= {"text": observation.text, "elements": tuple(map(_element, observation.elements))}
    if mode != "dom":
        shown["screenshot"] = picture(observation, size)
    return shown


def picture(observation: Observation, size: tuple[int, int]) -> NDArray[np.uint8]:
    if observation.screenshot is None:
        # A server with compact records has none for a last step that was repeated.
        return np.zeros((size[1], size[0], 3), np.uint8)
    with Image.open(io.BytesIO(observation.screenshot)) as image:
        return np.array(image.convert("RGB").resize(size))


def _element(element: Element) -> Json:
    return {
        "index": element["index"],
        "bounds": np.array(element["bounds"], np.int32),
        **{name: element.get(name, "") for name in _TEXTS},
        **{name: element.get(name, False) for name in _FLAGS},
    }
