"""What a policy can do on a screen, and what it notices about each choice.

Nothing here names a control or a product, or says what a feature is good for. The names in a
feature, as in "click increase | number beside it is lower", are read off the screen.
"""

import re
from dataclasses import dataclass
from typing import Any

from cartproof import Element, Observation

Json = dict[str, Any]

_QUOTED = re.compile(r'"(.+?)"')
TITLE = re.compile(r'(?<!")\b[A-Z][a-z]+ [A-Z][a-z]+ \d{3}(?: [A-Z][a-z]+)+')
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NUMBER = re.compile(rf"\b(?:{'|'.join(_NUMBERS)})\b", re.IGNORECASE)
ANYWHERE: dict[str, Json] = {
    "scroll down": {"action_type": "scroll", "direction": "down"},
    "go back": {"action_type": "navigate_back"},
    "finish": {"action_type": "status", "goal_status": "complete"},
    "give up": {"action_type": "status", "goal_status": "infeasible"},
}


@dataclass(frozen=True)
class Choice:
    action: Json
    kind: str
    """A verb and a resource id, such as "click nav_cart". The rows of a list share theirs."""
    features: list[str]


def choices(observation: Observation, previous: str) -> list[Choice]:
    """List each click, each quoted phrase in each field, and the actions that need no element.

    `previous` is the kind of the agent's own last action.
    """
    controls = [e for e in observation.elements if is_control(e)]
    traits = compare(controls, observation)
    # Finishing has no element to look at, so every choice is told about the closest matches.
    noticed = {f"closest match: {t}" for own in traits if "closest" in own for t in own if t != "closest"}
    situation = ["always", f"after {previous}", *sorted(noticed)]

    def choice(action: Json, kind: str, own: list[str]) -> Choice:
        # A trait also counts by itself, so what is learned on one control carries over to others.
        return Choice(action, kind, [f"{kind} | {fact}" for fact in situation + own] + own)

    found = [choice(action, kind, []) for kind, action in ANYWHERE.items()]
    for control, own in zip(controls, traits, strict=True):
        index, name = control["index"], short_id(control)
        if control["editable"]:
            for phrase in _QUOTED.findall(tidy(observation.instruction)):
                typing = {"action_type": "input_text", "index": index, "text": phrase}
                found.append(choice(typing, f"type in {name}", own))
        elif not control.get("disabled"):
            found.append(choice({"action_type": "click", "index": index}, f"click {name}", own))
    return found


def compare(controls: list[Element], observation: Observation) -> list[list[str]]:
    """Compare each control with the instruction, by its words and by any number on its line."""
    instruction = tidy(observation.instruction)
    asked = words(instruction)
    quoted = words(" ".join(_QUOTED.findall(instruction)))
    amounts = re.findall(r"\d+", re.sub(r'".+?"|\(.+?\)', "", instruction))
    numbers = [e for e in observation.elements if e["text"].isdecimal()] if amounts else []
    labels = [words(f"{c['text']} {c['description']}") for c in controls]
    likeness = [len(label & asked) / len(label | asked) for label in labels]
    best: dict[str, float] = {}
    for control, like in zip(controls, likeness, strict=True):
        best[control["resource_id"]] = max(like, best.get(control["resource_id"], 0))

    traits = []
    for control, label, like in zip(controls, labels, likeness, strict=True):
        own = []
        if label & quoted:
            own.append("has every quoted word" if quoted <= label else "lacks a quoted word")
            if like == best[control["resource_id"]]:
                own.append("closest")
        if beside := next((n for n in numbers if _on_one_line(control, n)), None):
            gap = int(beside["text"]) - int(amounts[-1])
            own.append(f"number beside it is {'lower' if gap < 0 else 'higher' if gap > 0 else 'equal'}")
        traits.append(own)
    return traits


def tidy(instruction: str) -> str:
    """Put titles in quotes and numbers in digits, however they were written."""
    quoted = TITLE.sub(r'"\g<0>"', instruction)
    return _NUMBER.sub(lambda number: str(_NUMBERS.index(number[0].lower()) + 1), quoted)


def is_control(element: Element) -> bool:
    usable = element["clickable"] or element["editable"]
    return bool(element["resource_id"]) and (usable or element.get("disabled", False))


def short_id(element: Element) -> str:
    return element["resource_id"].rpartition("/")[2]


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _on_one_line(control: Element, other: Element) -> bool:
    return control["bounds"][1] <= (other["bounds"][1] + other["bounds"][3]) / 2 <= control["bounds"][3]
