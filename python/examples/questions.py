"""The two questions that dagger.py's policy answers: which action, and which words to type.

As in features.py, nothing here names a control, a product or a wording of an instruction.
"""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise

from features import ANYWHERE, TITLE, Choice, compare, is_control, short_id, tidy, words
from scorer import Question

from cartproof import Element, Observation

MAX_SPAN = 5
_TOKEN = re.compile(r"\d+(?:[.,]\d+)+|\w+(?:[-']\w+)*|\S")
_UNAIMED = ANYWHERE | {"scroll up": {"action_type": "scroll", "direction": "up"}}


@dataclass
class Memory:
    """What the policy did itself, and the screen on which it last acted."""

    kinds: list[str] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)
    screen: list[Element] = field(default_factory=list)


def named_by_label(observation: Observation) -> Observation:
    """Put the start of each element's label in place of its resource id, which differs from shop to shop."""

    def name(element: Element) -> str:
        label = (
            element["description"] or element.get("hint") or ("" if element["editable"] else element["text"])
        )
        masked = re.sub(r"\d[\d.,]*", "0", TITLE.sub("product", label))
        return " ".join(re.findall(r"\w+", masked.lower())[:3]) or "unlabelled"

    elements = [element | {"resource_id": name(element)} for element in observation.elements]
    return replace(observation, elements=elements)


def which_action(observation: Observation, memory: Memory) -> tuple[list[Choice], Question]:
    """Offer each control, and the actions that need none. A choice that types has no text yet."""
    tokens = _TOKEN.findall(tidy(observation.instruction).lower())
    controls = [e for e in observation.elements if is_control(e)]
    found = [Choice(action, kind, [kind]) for kind, action in _UNAIMED.items()]
    on_screen = [f"screen has {short_id(e)}" for e in observation.elements]
    alike: Counter[str] = Counter()
    for control, compared in zip(controls, compare(controls, observation), strict=True):
        verb = "input_text" if control["editable"] else "click"
        kind = f"{verb} {short_id(control)}"
        state = [flag for flag in ("checked", "selected", "disabled") if control.get(flag)]
        traits = compared + state + _overlap(control, tokens, memory) + _card(control, observation)
        profile = f"{kind} | {', '.join(traits)}"
        details = _details(control, tokens) if "closest" in traits or not compared else []
        own = [*traits, *details, f"{min(alike[profile], 2)} like it above"]
        alike[profile] += 1
        # Whether to finish or scroll depends on the controls, so every choice is told of them all.
        on_screen += [f"screen has {profile}", *(f"screen has {kind} | {trait}" for trait in traits)]
        if "closest" in traits:
            on_screen += [f"closest match: {fact}" for fact in traits + details]
        if not control.get("disabled"):
            features = [kind, profile, *own, *(f"{kind} | {fact}" for fact in own)]
            found.append(Choice({"action_type": verb, "index": control["index"]}, kind, features))

    shapes = [_shape(token) if token[0].isdigit() else token for token in tokens]
    situation = [
        *on_screen,
        *(f"asked {a} {b}" for a, b in pairwise(shapes) if "0" in a + b or "$" in a + b),
        *(f"asked {token}" for token in tokens),
        *(f"did {kind}" for kind in memory.kinds),
        *(f"just did {kind}" for kind in memory.kinds[-1:]),
        f"screen changed: {observation.elements != memory.screen}",
    ]
    return found, Question(situation, [choice.features for choice in found])


def which_text(instruction: str, kind: str) -> tuple[list[str], Question]:
    """Offer each run of a few words in the instruction, known by its shape and by the words around it."""
    instruction = tidy(instruction)
    matches = list(_TOKEN.finditer(instruction))
    tokens = ["^", "^", *(match[0] for match in matches), "^", "^"]
    plain = [_shape(token) if token[0].isdigit() else token.lower() for token in tokens]
    spans, candidates = [], []
    for first in range(2, len(tokens) - 2):
        for last in range(first, first + MAX_SPAN):
            if not tokens[last][0].isalnum():
                break
            around = [f"{i} before: {plain[first - i]}" for i in (1, 2)]
            around += [f"{i} after: {plain[last + i]}" for i in (1, 2)]
            around += [f"starts like {_shape(tokens[first])}", f"{last - first + 1} words"]
            inside = [f"holds {word}" for word in plain[first : last + 1]]
            spans.append(instruction[matches[first - 2].start() : matches[last - 2].end()])
            candidates.append([*inside, *(f"{kind} | {fact}" for fact in around)])
    return spans, Question([f"text for {kind}"], candidates)


def _overlap(control: Element, tokens: list[str], memory: Memory) -> list[str]:
    """Compare a control's label with the instruction, and with the first thing that the policy typed."""
    text = _TOKEN.findall(control["text"].lower())
    traits = ["text is in the instruction"] if text and set(text) <= set(tokens) else []
    if memory.typed and words(memory.typed[0]) <= words(f"{control['text']} {control['description']}"):
        traits.append("has every typed word")
    if len(numbers := [token for token in text if token[0].isdigit()]) == 1 and len(text) <= 3:
        traits.append(f"its number is {'in' if numbers[0] in tokens else 'not in'} the instruction")
    return traits


def _details(control: Element, tokens: list[str]) -> list[str]:
    """Name the words of a label that the instruction lacks, if few, and what follows its number there."""
    label = _TOKEN.findall(f"{control['text']} {control['description']}".lower())
    extra = sorted({token for token in label if token[0].isalnum()} - set(tokens))
    details = [f"{min(len(extra), 4)} extra words", *(f"extra word {w}" for w in extra if len(extra) < 4)]
    return details + [f"asked before {b}" for a, b in pairwise(tokens) if a == control["text"]]


def _card(control: Element, observation: Observation) -> list[str]:
    """Name what shares a clickable container with the control."""
    card = next((e for e in observation.elements if e["clickable"] and _within(control, e)), None)
    if card is None:
        return []
    return sorted({f"with {short_id(e)}" for e in observation.elements if _within(e, card)})


def _within(inner: Element, outer: Element) -> bool:
    a, b = inner["bounds"], outer["bounds"]
    return a[1] >= b[1] and a[3] <= b[3] and a[0] >= b[0] and a[2] <= b[2] and inner is not outer


def _shape(token: str) -> str:
    if token[0].isdigit():
        return "0.0" if "." in token else "0"
    return "Aa" if token[0].isupper() else "a"
