"""The store's tasks as a `verifiers` task set."""

from pathlib import Path
from typing import Any

import verifiers.v1 as vf
from pydantic import Field

from cartproof.client import Client
from cartproof.model import Mode, RewardKind, default_reward
from cartproof.server import ClientOptions

DEFAULT_TIERS = "t1,t2,t3"


class ShopTasksetConfig(vf.TasksetConfig):
    tier: str | None = None
    """A tier, a comma list, or all. With no family or level either, t1,t2,t3."""
    family: str | None = None
    """A family, a comma list, or all."""
    split: str = "eval"
    level: int | None = Field(None, ge=1, le=5)
    """Takes only tasks of this level, in the families that have levels."""
    ui: str | None = None
    """The shop's interface: classic, varied, varied:N or unseen."""
    hazards: str | None = None
    """none, all, or a comma list. By default each task's own."""
    num_examples: int = Field(-1, ge=-1)
    """How many tasks to take; -1 takes all."""
    dialect: str | None = None
    """The model's language, such as qwen3-vl, with its defaults for the other options."""
    mode: Mode | None = None
    """dom shows the elements as text, cua a screenshot, and both shows both. By default the dialect's."""
    reset: dict[str, Any] = Field(default_factory=dict)
    """Any other reset options, such as history. With task or from, the task set is that one task."""
    reward: RewardKind | None = None
    """By default hybrid for a family's task, and score for a tier's."""
    coord_space: str | None = None
    """pixels, norm1000, norm999 or WxH."""
    screenshot_max_side: int | None = None
    """Shrinks screenshots to fit."""
    marks: bool = False
    """Draws each element's index on the screenshot."""
    steps_left: int | None = None
    """The expert plays until so many steps remain. It needs a split for training."""
    hints: bool = False
    """Keeps the expert's hint for each turn in the trace's `info`."""
    env_id: str | None = None
    """The server's profile."""
    url: str | None = None
    """The server. By default CARTPROOF_URL, or else one is started."""
    sim: int = Field(32, ge=1)
    """Simulated phones, for a server that is started."""
    out: Path | None = None
    """Keeps the trajectories of a server that is started."""
    heldout: Path | None = None
    """The folder of held-out splits, for a server that is started."""

    def brings_task(self) -> bool:
        return any(self.reset.get(name) for name in ("task", "from", "from_"))

    def launch_options(self) -> ClientOptions:
        return {
            "sim": self.sim,
            "out": self.out,
            "args": [f"--heldout={self.heldout}"] if self.heldout else [],
        }


class ShopData(vf.TaskData):
    id: str
    mode: Mode | None
    reward: RewardKind | None


class ShopTask(vf.Task[ShopData]):
    @property
    def key(self) -> str:
        return str(self.data.id)


class ShopTaskset(vf.Taskset[ShopTask, ShopTasksetConfig]):
    def load(self) -> list[ShopTask]:
        config = self.config
        if config.brings_task():
            return [
                ShopTask(
                    ShopData(id="reset", name="reset", mode=config.mode, reward=config.reward), config.task
                )
            ]
        with Client(config.url, **config.launch_options() | {"sim": 1, "out": None}) as client:
            tasks = client.tasks(
                None if config.num_examples == -1 else config.num_examples,
                tier=config.tier or (None if config.family or config.level else DEFAULT_TIERS),
                family=config.family,
                split=config.split,
                level=config.level,
                env_id=config.env_id,
            )
        return [
            ShopTask(
                ShopData(
                    id=task.task_id,
                    name=task.task_id,
                    description=task.instruction,
                    mode=config.mode,
                    reward=config.reward or default_reward(task.tier),
                ),
                config.task,
            )
            for task in tasks
        ]
