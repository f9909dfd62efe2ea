"""Train a linear policy from zero weights, with group-relative policy gradients, on simulated phones.

The policy sees only observations (features.py), and is rewarded only when an episode ends.
"""

import json
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np
from features import Choice, choices
from matplotlib.figure import Figure
from numpy.random import Generator
from numpy.typing import NDArray
from runs import drop, endings, flags, main, success

import cartproof

FAMILY = "VU-QTY-ADJUST"
GROUP_SIZE = 4
TRAINING_TURNS = 10  # Half of what evaluation allows: a beginner's later turns teach little.
LEARNING_RATE = 0.2
ENTROPY_BONUS = 0.02
DISCOUNT = 0.97

Weights = defaultdict[str, float]
Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Decision:
    options: list[Choice]
    prior: Vector
    odds: Vector
    taken: int


@dataclass(frozen=True)
class Rollout:
    decisions: list[Decision]
    end: cartproof.Step

    def reward(self) -> float:
        """`progress` rewards the right cart even if the turns run out, and `score` for saying so."""
        return (self.end.reward("progress") + self.end.reward("score")) * DISCOUNT ** len(self.decisions)


@dataclass(frozen=True)
class Point:
    """A point of the curve. A success rate leaves void episodes out, and is None if none is left."""

    steps: int
    train_success: float | None
    train_void: int
    eval_success: float | None
    eval_void: int
    eval_endings: dict[str, int]


def decide(weights: Weights, options: list[Choice], rng: Generator) -> Decision:
    """Sample from a softmax. At zero weights each kind of action is as likely as any other."""
    kinds = Counter(option.kind for option in options)
    prior = np.array([1 / kinds[option.kind] for option in options])
    logits = np.array([sum(weights.get(feature, 0.0) for feature in option.features) for option in options])
    odds = prior * np.exp(logits - logits.max())
    odds /= odds.sum()
    return Decision(options, prior, odds, int(rng.choice(len(options), p=odds)))


def play(weights: Weights, episode: cartproof.Episode, rng: Generator) -> Rollout | None:
    """Play to the end. A fault has no reward, not even 0, so its rollout is dropped."""
    decisions, previous = [], "the start"
    with episode:
        while True:
            decisions.append(decide(weights, choices(episode.observation, previous), rng))
            choice = decisions[-1].options[decisions[-1].taken]
            try:
                step = episode.step(choice.action)
            except cartproof.Fault as fault:
                drop(fault)
                return None
            if step.done:
                return Rollout(decisions, step)
            previous = choice.kind


def play_group(
    client: cartproof.Client, weights: Weights, task_id: str, rng: Generator, n: int, max_turns: int | None
) -> list[Rollout]:
    """Play one task on n phones at once, and return the rollouts that met no fault."""
    try:
        episodes = client.group(n, task_id=task_id, ui="classic", max_turns=max_turns)
    except cartproof.Fault as fault:
        drop(fault)
        return []
    with ThreadPoolExecutor(n) as threads:
        return [r for r in threads.map(partial(play, weights), episodes, rng.spawn(n)) if r]


def learn(weights: Weights, group: list[Rollout]) -> None:
    """Move towards the rollouts that did better than the others on the same task."""
    if not group:
        return
    rewards = np.array([rollout.reward() for rollout in group])
    # The 0.3 keeps one turn saved from counting as much as a task solved.
    advantages = (rewards - rewards.mean()) / (rewards.std() + 0.3)
    for rollout, advantage in zip(group, advantages, strict=True):
        for d in rollout.decisions:
            # The gradients, by the logits, of the taken action's log-probability and of the entropy.
            log_probability = (np.arange(len(d.odds)) == d.taken) - d.odds
            surprise = np.log(d.prior / (d.odds + 1e-12))
            entropy = d.odds * (surprise - d.odds @ surprise)
            pushes = LEARNING_RATE * (advantage * log_probability + ENTROPY_BONUS * entropy)
            for option, push in zip(d.options, pushes.tolist(), strict=True):
                for feature in option.features:
                    weights[feature] += push


def evaluate(client: cartproof.Client, weights: Weights, tasks: list[cartproof.Task]) -> list[Rollout]:
    """Play each task once, with dice of its own so that evaluating does not change training."""

    def once(seed: int) -> list[Rollout]:
        return play_group(client, weights, tasks[seed].task_id, np.random.default_rng(seed), 1, None)

    with ThreadPoolExecutor(GROUP_SIZE) as threads:
        return [rollout for group in threads.map(once, range(len(tasks))) for rollout in group]


def save(out: Path, curve: list[Point], weights: Weights) -> None:
    (out / "curve.json").write_text(json.dumps([asdict(point) for point in curve], indent=1))
    (out / "weights.json").write_text(
        json.dumps(dict(sorted(weights.items(), key=lambda w: -w[1])), indent=1)
    )
    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    steps = [point.steps for point in curve]
    axes.plot(steps, np.array([p.eval_success for p in curve], float) * 100, "o-", label="eval")
    axes.plot(
        steps, np.array([p.train_success for p in curve], float) * 100, ":", label="train-pool, last round"
    )
    axes.set(
        title=f"{FAMILY} on simulated phones", xlabel="training steps", ylabel="success, %", ylim=(-3, 103)
    )
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(out / "curve.png", dpi=110)


def train(client: cartproof.Client, out: Path, rounds: int, groups: int, evals: int, seed: int) -> None:
    """Evaluate, then train on `groups` new tasks and evaluate again in each round."""
    rng = np.random.default_rng(seed)
    pool = client.tasks(rounds * groups, family=FAMILY, split="train-pool", seed=seed)
    unseen = client.tasks(evals, family=FAMILY, split="eval")
    weights: Weights = defaultdict(float)
    curve: list[Point] = []
    steps = 0
    for batch in [[], *(pool[i : i + groups] for i in range(0, len(pool), groups))]:
        played = []
        for task in batch:
            group = play_group(client, weights, task.task_id, rng, GROUP_SIZE, TRAINING_TURNS)
            learn(weights, group)
            played += group
        steps += sum(len(rollout.decisions) for rollout in played)
        tested = [rollout.end for rollout in evaluate(client, weights, unseen)]
        point = Point(
            steps=steps,
            train_success=success([rollout.end for rollout in played]),
            train_void=len(batch) * GROUP_SIZE - len(played),
            eval_success=success(tested),
            eval_void=len(unseen) - len(tested),
            eval_endings=endings(tested),
        )
        curve.append(point)
        print(json.dumps(asdict(point)), flush=True)
        save(out, curve, weights)


if __name__ == "__main__":
    main(train, flags(__doc__, out="training", rounds=8, groups=100), phones=2 * GROUP_SIZE)
