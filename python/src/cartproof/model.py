"""What goes to the server and what comes back."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NotRequired, Self, TypedDict, get_args

Json = dict[str, Any]
Action = Mapping[str, Any] | str
"""AndroidWorld's JSON, a Qwen tool call, or a model's text that holds either."""
Mode = Literal["dom", "cua", "both"]
RewardKind = Literal["hybrid", "score", "progress"]


class From(TypedDict):
    """Where a fork starts: after so many steps of an episode, which is the `turn` of an observation."""

    episode_id: str
    step: int


class ResetOptions(TypedDict, total=False):
    """Which task to start, and how to serve it. None means the server's default."""

    task_id: str | None
    family: str | None
    tier: str | None
    split: str | None
    seed: int | None
    env_id: str | None
    frontend: Literal["phone", "browser"] | None
    dialect: str | None
    history: int | None
    system_prompt: str | None
    mode: Mode | None
    coord_space: str | None
    max_turns: int | None
    ui: str | None
    """The shop's interface: classic, varied, varied:N or unseen."""
    level: int | None
    hazards: str | None
    """none, all, or a comma list."""
    screenshot_format: Literal["png", "jpeg"] | None
    screenshot_quality: int | None
    screenshot_max_side: int | None
    marks: bool | None
    task: Mapping[str, Any] | str | None
    """A task of your own: one line of a file of tasks, as text or parsed."""
    from_: From | None
    """The API's `from`, a word that Python keeps for itself. `episode.at()` makes one."""
    steps_left: int | None
    labels: dict[str, str] | None
    lease_ttl_s: float | None
    wait_s: float | None
    request_id: str | None


class Selection(TypedDict, total=False):
    """Which tasks to list. A seed other than 0 shuffles them."""

    family: str | None
    tier: str | None
    split: str | None
    level: int | None
    seed: int | None
    env_id: str | None


class Element(TypedDict):
    """One thing on the screen. `bounds` is left, top, right, bottom."""

    index: int
    text: str
    description: str
    resource_id: str
    bounds: list[int]
    clickable: bool
    editable: bool
    focused: bool
    scrollable: bool
    checked: bool
    hint: NotRequired[str]
    checkable: NotRequired[bool]
    long_clickable: NotRequired[bool]
    selected: NotRequired[bool]
    password: NotRequired[bool]
    disabled: NotRequired[bool]


@dataclass(frozen=True, slots=True)
class Task:
    """What a trainer may know of a task. It has a family or a tier, not both."""

    task_id: str
    instruction: str
    max_turns: int
    family: str | None
    tier: str | None
    difficulty: Mapping[str, int] | None = field(default=None, hash=False)
    """`steps`, `scrolls`, `items` and `conditions`, if the backend gives them."""
    level: int | None = None
    """From 1 to 5, in the families that have levels."""

    @classmethod
    def from_json(cls, body: Json) -> Self:
        return cls(
            body["task_id"],
            body["instruction"],
            body["max_turns"],
            body.get("family"),
            body.get("tier"),
            body.get("difficulty"),
            body.get("level"),
        )


@dataclass(frozen=True, slots=True)
class Observation:
    """One look at the phone, and all that a policy may see."""

    instruction: str
    turn: int
    max_turns: int
    screen: tuple[int, int]
    """Width and height."""
    message: str
    elements: list[Element]
    text: str
    screenshot: bytes | None
    """An image file, in the modes cua and both."""

    @classmethod
    def from_json(cls, body: Json) -> Self:
        return cls(
            instruction=body["instruction"],
            turn=body["turn"],
            max_turns=body["max_turns"],
            screen=(body["screen"]["width"], body["screen"]["height"]),
            message=body["message"],
            elements=body.get("elements", []),
            text=body.get("text", ""),
            screenshot=base64.b64decode(body["screenshot"]) if "screenshot" in body else None,
        )


@dataclass(frozen=True, slots=True)
class Step:
    """The reply to an action. The fields from `terminal_reward` on are None until `done`."""

    observation: Observation
    verifiers: list[Json]
    done: bool
    truncated: bool
    invalid_action: bool
    """Whether the action was refused. The observation's `message` says why."""
    terminal_reward: float | None
    score: float | None
    progress: float | None
    outcome: str | None
    failure_code: str | None

    @classmethod
    def from_json(cls, body: Json) -> Self:
        return cls(
            observation=Observation.from_json(body["observation"]),
            verifiers=body["verifiers"],
            done=body["done"],
            truncated=body["truncated"],
            invalid_action=body["invalid_action"],
            terminal_reward=body["terminal_reward"],
            score=body["score"],
            progress=body["progress"],
            outcome=body["outcome"],
            failure_code=body["failure_code"],
        )

    def reward(self, kind: RewardKind = "hybrid") -> float:
        """Return this step's reward: 0 until the last, so that a sum over steps counts it once."""
        check_reward(kind)
        reward = {"hybrid": self.terminal_reward, "score": self.score, "progress": self.progress}[kind]
        return 0.0 if reward is None else float(reward)


@dataclass(frozen=True, slots=True)
class MCPAccess:
    """All that an agent needs to play one episode over MCP's streamable HTTP."""

    url: str
    token: str = field(repr=False)

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"}


@dataclass(frozen=True, slots=True)
class Hint:
    """What the expert makes of an episode. The first three are None if it cannot be won."""

    action: Json | None
    text: str | None
    """The reply for that action in the episode's dialect."""
    steps_to_go: int | None
    """The expert's actions from here, the finish included."""
    in_time: bool
    """Whether enough turns are left for them."""
    progress: float
    state_key: str
    """Equal for two moments of one task when their futures are, the turn apart."""
    reason: str

    @classmethod
    def from_json(cls, body: Json) -> Self:
        return cls(**{one.name: body[one.name] for one in fields(cls)})


def check_reward(kind: RewardKind | None) -> None:
    """Refuse an unknown kind of reward before any episode is played for it."""
    if kind is not None and kind not in get_args(RewardKind):
        raise ValueError(f"reward must be hybrid, score or progress, not {kind!r}")


def default_reward(tier: str | None) -> RewardKind:
    """Return the reward that adapters use for a task: score for a tier's, hybrid for a family's."""
    return "score" if tier else "hybrid"
