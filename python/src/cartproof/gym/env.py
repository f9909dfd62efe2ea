"""One phone as a Gymnasium environment."""

from typing import Any, Unpack, cast, get_args

import gymnasium

from cartproof.client import Client, Episode
from cartproof.gym import spaces
from cartproof.model import Action, Hint, Json, Mode, ResetOptions, RewardKind, check_reward

_SEEDS = 1 << 53
_CHOICE = ("task_id", "family", "tier", "task", "from_")


class ShopEnv(gymnasium.Env[Json, Action]):
    """The reward comes with the last step. A Fault raises from `reset` or `step`; a bad action does not.

    Without `client`, it makes its own at the first reset, from `url` or as Client does.
    Screenshots are scaled to `screenshot_size`, a width and a height, and so are coordinates,
    unless a dialect has its own.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 1}  # noqa: RUF012 - Gymnasium's own form

    def __init__(
        self,
        *,
        reward: RewardKind | None = None,
        url: str | None = None,
        client: Client | None = None,
        screenshot_size: tuple[int, int] = (720, 1600),
        render_mode: str | None = None,
        **options: Unpack[ResetOptions],
    ) -> None:
        check_reward(reward)
        has_dialect = options.get("dialect") not in (None, "androidworld")
        self._mode: Mode = options.get("mode") or ("cua" if has_dialect else "dom")
        if self._mode not in get_args(Mode):
            raise ValueError(f"mode must be dom, cua or both, not {self._mode!r}")
        if options.get("request_id") or options.get("seed") is not None:
            raise ValueError("a seed or a request_id would repeat one episode for ever; give it to reset")
        if render_mode not in (None, "ansi", "rgb_array"):
            raise ValueError(f"render_mode must be ansi or rgb_array, not {render_mode!r}")
        self.render_mode = render_mode
        served_mode = self._mode
        if (render_mode, self._mode) in (("rgb_array", "dom"), ("ansi", "cua")):
            served_mode = "both"
        self._options: Json = {**options, "mode": served_mode}
        if self._mode != "dom" and not has_dialect:
            self._options.setdefault("coord_space", "{}x{}".format(*screenshot_size))
        self._reward, self._url, self._size = reward, url, screenshot_size
        self._client, self._owns_client = client, client is None
        self._episode: Episode | None = None
        self.action_space = spaces.Actions()
        self.observation_space = spaces.observation_space(self._mode, self._size)

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Json, Json]:
        """Start the task at place `seed` in the selection, or a random one. `options` last one episode."""
        super().reset(seed=seed)
        self._release()
        request = self._options | {
            "seed": (int(self.np_random.integers(_SEEDS)) if seed is None else seed) % _SEEDS
        }
        options = {"from_" if name == "from" else name: value for name, value in (options or {}).items()}
        if options.keys() & _CHOICE:
            request |= dict.fromkeys(_CHOICE)
        if any(options.get(name) for name in ("task_id", "tier", "task", "from_")):
            request["level"] = None
        if options.get("task") or options.get("from_"):
            request["split"] = None
        if options.get("from_"):
            request |= dict.fromkeys(("max_turns", "steps_left", "ui", "hazards"))
        if options.keys() & {"mode", "dialect"}:
            raise ValueError("a dialect or mode decides the observation space; give it to make, not to reset")
        self._client = self._client or Client(self._url, sim=1)
        episode = self._episode = self._client.reset(**cast(ResetOptions, request | options))
        info = {
            "episode_id": episode.episode_id,
            "task_id": episode.task_id,
            "split": episode.split,
            "prefix_steps": episode.prefix_steps,
            "verifiers": episode.verifiers,
        }
        return spaces.to_space(episode.observation, self._mode, self._size), info

    def step(self, action: Action) -> tuple[Json, float, bool, bool, Json]:
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("there is no episode; call reset")
        step = self._episode.step(action)
        reward, info = 0.0, cast(Json, {"verifiers": step.verifiers, "invalid_action": step.invalid_action})
        if step.done:
            reward = self._episode.reward(self._reward)
            info |= {
                "terminal_reward": step.reward("hybrid"),
                "score": step.reward("score"),
                "progress": step.reward("progress"),
                "outcome": step.outcome,
                "failure_code": step.failure_code,
                "is_success": step.outcome == "success",
            }
        observation = spaces.to_space(step.observation, self._mode, self._size)
        return observation, reward, step.done and not step.truncated, step.truncated, info

    def hint(self) -> Hint:
        """Ask the expert about the present episode. Call it on `env.unwrapped`."""
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("there is no episode; call reset")
        return self._episode.hint()

    def render(self) -> Any:
        if self._episode is None or self.render_mode is None:
            return None
        shown = self._episode.observation
        return shown.text if self.render_mode == "ansi" else spaces.picture(shown, self._size)

    def close(self) -> None:
        self._release()
        if self._client and self._owns_client:
            self._client.close()
            self._client = None

    def _release(self) -> None:
        if self._episode:
            self._episode.release()
        self._episode = None
