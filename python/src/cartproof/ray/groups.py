"""A group of episodes as one Ray task. Ray places it, queues it, and runs it again if it is lost."""

import random
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Unpack

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from cartproof.client import Client, Episode
from cartproof.errors import Busy, Fault
from cartproof.model import Action, Hint, Observation, ResetOptions, RewardKind, Step, check_reward
from cartproof.ray.node import PHONE, local_url

Agent = Callable[[Observation], Action]

# A killed worker's phones are free in Ray's books at once, but on the server only when
# their leases run out. The next group there must be able to outwait that.
_LEASE_TTL_S, _WAIT_S = 30.0, 90.0
# Longer than a node outlives its server, so that a retry cannot land on the same dead host.
_WORKER_PATIENCE_S = 30.0


@dataclass(frozen=True, slots=True)
class Rollout:
    """An episode that ended with a reward. `actions[i]` answered `observations[i]`."""

    episode_id: str
    task_id: str
    node_id: str
    env_fingerprint: str
    reward: float
    result: Step
    observations: list[Observation]
    actions: list[Action]
    hints: list[Hint]
    """With `hints=True`, the expert's for each observation."""


def submit(
    new_agent: Callable[[], Agent],
    n: int = 1,
    *,
    reward: RewardKind | None = None,
    hints: bool = False,
    node_id: str | None = None,
    max_retries: int = 3,
    num_cpus: float = 0,
    num_gpus: float = 0,
    **options: Unpack[ResetOptions],
) -> "ray.ObjectRef[list[Rollout]]":
    """Queue n episodes of one task for a host with n free phones. Each gets a new agent, in a thread.

    After a fault or the loss of its node, the whole group is played again. When the retries
    are spent, `ray.get` raises. The episodes of every attempt have one `ray_group` label.
    A fork must run where its parent is stored: give that Rollout's `node_id` beside `from_`.
    """
    check_reward(reward)
    if n < 1:
        raise ValueError(f"n must be 1 or more, not {n}")
    if options.get("request_id"):
        raise ValueError("with a request_id, a retry would get the void episodes back; leave it out")
    if options.get("from_") and node_id is None:
        raise ValueError("only its own node has a fork's parent; give the node_id of the parent's Rollout")
    defaults: ResetOptions = {"lease_ttl_s": _LEASE_TTL_S, "wait_s": _WAIT_S}
    options = defaults | options
    options["labels"] = {"ray_group": uuid.uuid4().hex} | (options.get("labels") or {})
    if options.get("seed") is None:
        # Drawn here, or a retry would swap a task that faults for one that does not.
        options["seed"] = random.getrandbits(53)
    return _play_group.options(
        resources={PHONE: n},
        num_cpus=num_cpus,
        num_gpus=num_gpus,
        max_retries=max_retries,
        retry_exceptions=[Fault, Busy],
        scheduling_strategy=NodeAffinitySchedulingStrategy(node_id, soft=False) if node_id else None,
    ).remote(new_agent, n, reward, hints, options)


@ray.remote
def _play_group(
    new_agent: Callable[[], Agent], n: int, reward: RewardKind | None, hints: bool, options: ResetOptions
) -> list[Rollout]:
    node_id = ray.get_runtime_context().get_node_id()

    def play(episode: Episode) -> Rollout:
        agent, observations, actions, taken = new_agent(), [], [], []
        while episode.result is None:
            observations.append(episode.observation)
            if hints:
                taken.append(episode.hint())
            actions.append(agent(episode.observation))
            episode.step(actions[-1])
        return Rollout(
            episode_id=episode.episode_id,
            task_id=episode.task_id,
            node_id=node_id,
            env_fingerprint=episode.env_fingerprint,
            reward=episode.reward(reward),
            result=episode.result,
            observations=observations,
            actions=actions,
            hints=taken,
        )

    # The client closes first, so that one member's fault ends the others too.
    with ThreadPoolExecutor(n) as threads, Client(local_url(), retry_s=_WORKER_PATIENCE_S) as client:
        playing = [threads.submit(play, episode) for episode in client.group(n, **options)]
        for finished in as_completed(playing):
            finished.result()
        return [member.result() for member in playing]
