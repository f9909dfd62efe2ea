"""Many phones as one Gymnasium vector environment."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Literal, cast

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array
from numpy.typing import NDArray

from cartproof.client import Client
from cartproof.errors import CartproofError, Fault, InvalidRequest
from cartproof.gym.env import ShopEnv
from cartproof.model import Action, Hint, Json

Batch = tuple[Json, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Json]


class BatchFault(Fault):
    """Some episodes of a batch are void. The environment can step on, and resets them when it does."""

    faults: dict[int, CartproofError]
    """The error of each such place in the batch."""
    batch: Batch
    """What `step` returns with `on_fault="mask"`, so that the others' rewards are not lost."""


class ShopVectorEnv(VectorEnv[Json, Sequence[Action], NDArray[Any]]):
    """Steps `num_envs` phones at once, and resets each on the step after its last.

    A fault raises BatchFault. With `on_fault="mask"` it shows in its place instead, as
    `infos["_fault"]`, a truncation and a reward of NaN. Other options are ShopEnv's.
    """

    metadata = ShopEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int,
        *,
        on_fault: Literal["raise", "mask"] = "raise",
        url: str | None = None,
        client: Client | None = None,
        **options: Any,
    ) -> None:
        if on_fault not in ("raise", "mask"):
            raise ValueError(f"on_fault must be raise or mask, not {on_fault!r}")
        if num_envs < 1:
            raise ValueError(f"num_envs must be 1 or more, not {num_envs}")
        self.num_envs, self._on_fault = num_envs, on_fault
        self._client, self._owns_client = client or Client(url, sim=num_envs), client is None
        self._envs = [ShopEnv(client=self._client, **options) for _ in range(num_envs)]
        self.render_mode = self._envs[0].render_mode
        self.single_action_space = self._envs[0].action_space
        self.single_observation_space = self._envs[0].observation_space
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._threads = ThreadPoolExecutor(num_envs, "cartproof-gym")
        self._latest: list[Json] = []
        self._ended = [False] * num_envs

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Json | None = None
    ) -> tuple[Json, Json]:
        """Reset every phone, with `seed + i` or a seed each. Equal seeds make a group of one task."""
        seeds = (
            seed
            if isinstance(seed, Sequence)
            else [None if seed is None else int(seed) + i for i in range(self.num_envs)]
        )
        self._check_count(seeds, "seeds")
        if (devices := len(self._client.devices())) < self.num_envs:
            raise InvalidRequest(
                "INVALID_REQUEST", f"num_envs is {self.num_envs}, but the server's devices number {devices}"
            )
        self._latest = []
        resets = [
            self._threads.submit(env.reset, seed=one, options=options)
            for env, one in zip(self._envs, seeds, strict=True)
        ]
        wait(resets)
        observations, infos = zip(*(reset.result() for reset in resets), strict=True)
        self._latest, self._ended = list(observations), [False] * self.num_envs
        return self._observations(), self._infos(infos)

    def step(self, actions: Sequence[Action]) -> Batch:
        if not self._latest:
            raise ResetNeeded("there are no episodes; call reset")
        self._check_count(actions, "actions")
        places = list(self._threads.map(self._step_one, range(self.num_envs), actions))
        rewards, terminated, truncated, infos = zip(*places, strict=True)
        batch = (
            self._observations(),
            np.array(rewards, np.float64),
            np.array(terminated, np.bool_),
            np.array(truncated, np.bool_),
            self._infos(infos),
        )
        faults = {i: info["fault"] for i, info in enumerate(infos) if "fault" in info}
        if faults and self._on_fault == "raise":
            first = faults[min(faults)]
            error = BatchFault(first.code, f"in places {list(faults)} of the batch: {first.message}")
            error.faults, error.batch = faults, batch
            raise error from first
        return batch

    def hint(self) -> list[Hint | None]:
        """Ask the expert about each phone. One whose episode has just ended has None."""
        return list(
            self._threads.map(lambda env, ended: None if ended else env.hint(), self._envs, self._ended)
        )

    def _step_one(self, i: int, action: Action) -> tuple[float, bool, bool, Json]:
        reward, terminated, truncated = 0.0, False, False
        try:
            if self._ended[i]:
                self._latest[i], info = self._envs[i].reset()
            else:
                self._latest[i], reward, terminated, truncated, info = self._envs[i].step(action)
        except CartproofError as error:
            reward, truncated, info = math.nan, True, {"fault": error}
        self._ended[i] = terminated or truncated
        return reward, terminated, truncated, info

    def _check_count(self, given: Sequence[object], what: str) -> None:
        if isinstance(given, str | dict) or len(given) != self.num_envs:
            raise ValueError(f"give a list of {self.num_envs} {what}, one for each phone")

    def _observations(self) -> Json:
        space = self.single_observation_space
        empty = cast(Json, create_empty_array(space, self.num_envs))
        return cast(Json, concatenate(space, self._latest, empty))

    def _infos(self, each: Sequence[Json]) -> Json:
        infos: Json = {}
        for i, info in enumerate(each):
            infos = self._add_info(infos, info, i)
        return infos

    def render(self) -> tuple[Any, ...]:
        return tuple(env.render() for env in self._envs)

    def close_extras(self, **_: Any) -> None:
        self._threads.shutdown()
        for env in self._envs:
            env.close()
        if self._owns_client:
            self._client.close()
