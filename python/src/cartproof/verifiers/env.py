"""One episode on a phone as one `verifiers` episode."""

from dataclasses import asdict
from typing import Any

import verifiers.v1 as vf

from cartproof import _chat
from cartproof.aio import AsyncClient, AsyncEpisode
from cartproof.errors import Fault
from cartproof.model import Mode, RewardKind, Step, default_reward
from cartproof.verifiers.harness import seated
from cartproof.verifiers.taskset import ShopTask, ShopTasksetConfig


class ShopEnvConfig(vf.EnvConfig):
    # The framework's default is a hosted sandbox, which a model with no tools has no use for.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class ShopEnv(vf.Env[ShopEnvConfig]):
    """A fault raises, so that the framework records an error and no reward."""

    _client: AsyncClient | None = None

    async def start(self) -> None:
        self._client = AsyncClient(self.taskset.config.url, **self.taskset.config.launch_options())

    async def stop(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.close()

    async def run(self, task: ShopTask, agents: vf.Agents) -> None:
        if self._client is None:
            raise RuntimeError("run episodes inside 'async with env.serving()'")
        config = self.taskset.config
        options = {
            "dialect": config.dialect,
            "mode": task.data.mode,
            "ui": config.ui,
            "level": config.level,
            "hazards": config.hazards,
            "coord_space": config.coord_space,
            "screenshot_max_side": config.screenshot_max_side,
            "marks": config.marks,
            "steps_left": config.steps_left,
            "env_id": config.env_id,
            "wait_s": _chat.QUEUE_S,
        }
        row = {"reset": config.reset | ({} if config.brings_task() else {"task_id": task.data.id})}
        episode = await self._client.reset(**_chat.options_of(row, options))
        async with episode, agents.agent.interaction(task) as interaction:
            trace = interaction.trace
            trace.info.update(episode_id=episode.episode_id, env_fingerprint=episode.env_fingerprint)
            if result := await _play(episode, interaction, hints=config.hints):
                kind = task.data.reward or default_reward(
                    (await self._client.status(episode.episode_id)).get("tier")
                )
                _record(trace, result, kind)


async def _play(episode: AsyncEpisode, interaction: vf.Interaction, *, hints: bool) -> Step | None:
    """Return the last step, or None if the model's side failed and the trace says why."""
    with seated(interaction.trace, episode) as seat:
        while not episode.done:
            # Ours sends the whole prompt. Any other harness keeps its own history, and is told what is new.
            prompt = await episode.prompt() or []
            if hints:
                interaction.trace.info.setdefault("hints", []).append(asdict(await episode.hint()))
            seat.action = None
            is_first = episode.observation.turn == episode.prefix_steps
            segment = await interaction.turn(prompt if is_first else prompt[-1:])
            if segment.terminated:
                break
            await episode.step(segment.last_reply if seat.action is None else seat.action)
    trace = interaction.trace
    if not episode.done and trace.last_error:
        return None
    if not episode.done and (trace.is_timeout or trace.stop_condition is None):
        # A stalled endpoint looks the same as a slow policy, so neither is given a number.
        raise Fault("AGENT_FAILED", "the model gave no reply in time")
    while not episode.done:
        # A cap on turns or tokens ended the exchange. Let the gate judge the truncation.
        await episode.step({"action_type": "wait"})
    return episode.result


def _record(trace: vf.Trace, result: Step, reward: RewardKind) -> None:
    trace.record_reward(reward, result.reward(reward))
    trace.record_metrics(
        {
            "success": result.outcome == "success",
            "terminal_reward": result.reward("hybrid"),
            "score": result.reward("score"),
            "progress": result.reward("progress"),
        }
    )
    trace.info.update(outcome=result.outcome, failure_code=result.failure_code, verifiers=result.verifiers)


def load_environment(
    tier: str | None = None,
    split: str = "eval",
    mode: Mode | None = None,
    num_examples: int = -1,
    *,
    family: str | None = None,
    reward: RewardKind | None = None,
    **options: Any,
) -> ShopEnv:
    """Return the environment, with its tasks in `.taskset`. With no tier, family or level: t1,t2,t3.

    `options` are the other fields of ShopTasksetConfig.
    """
    taskset = ShopTasksetConfig(
        id="cartproof",
        tier=tier,
        family=family,
        split=split,
        mode=mode,
        num_examples=num_examples,
        reward=reward,
        **options,
    )
    return ShopEnv(ShopEnvConfig(taskset=taskset))
