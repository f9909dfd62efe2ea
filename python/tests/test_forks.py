"""Forks, curricula and hints, through the clients and adapters that need no model."""

import asyncio
import json
import subprocess

import gymnasium
import pytest

import cartproof
from support import PATIENCE

TASK = "vu-checkout-train-pool-0000"


def finish(episode):
    while not episode.done:
        episode.step(episode.hint().text)
    return episode.reward()


def test_a_group_forks_from_an_episode_that_was_lost(client):
    parent = client.reset(task_id=TASK, steps_left=2)
    seen, place, hint = parent.observation, parent.at(), parent.hint()
    assert (hint.steps_to_go, hint.in_time, parent.prefix_steps) == (2, True, seen.turn)
    assert parent.step({"action_type": "status", "goal_status": "infeasible"}).terminal_reward == -1
    for fork in client.group(2, from_=place):
        assert (fork.observation, fork.hint()) == (seen, hint)
        assert finish(fork) == 1


def test_a_task_is_given_as_a_line_or_parsed(client):
    command = ["cartproof", "tasks", "--split", "train-pool", "--tier", "t4", "-n", "1", "--editable"]
    line = subprocess.run(command, check=True, capture_output=True, text=True, timeout=PATIENCE).stdout
    episodes = [client.reset(task=line), client.reset(task=json.loads(line))]
    assert episodes[0].task_id == episodes[1].task_id
    assert [finish(episode) for episode in episodes] == [1, 1]


def test_a_refused_hint_leaves_the_episode_alone(client):
    with client.reset(task_id="t1-eval-0000") as episode:
        with pytest.raises(cartproof.InvalidRequest, match="evaluation"):
            episode.hint()
        assert not episode.step({"action_type": "wait"}).done


def test_asyncio(server):
    async def main():
        async with cartproof.AsyncClient(server.url) as client:
            parent = await client.reset(task_id=TASK, steps_left=1)
            fork = await client.reset(from_=parent.at())
            return await fork.step((await fork.hint()).action)

    assert asyncio.run(main()).terminal_reward == 1


def test_gymnasium(client):
    with gymnasium.make("cartproof/Shop-v0", client=client, family="VU-CHECKOUT", steps_left=1) as env:
        seen, info = env.reset(seed=3)
        place = {"episode_id": info["episode_id"], "step": info["prefix_steps"]}
        again, _ = env.reset(options={"from": place})
        assert again["text"] == seen["text"]
        assert env.step(env.unwrapped.hint().action)[1:3] == (1, True)
    envs = gymnasium.make_vec("cartproof/Shop-v0", 2, client=client, from_=place)
    envs.reset()
    assert list(envs.step([hint.text for hint in envs.hint()])[1]) == [1, 1]
    assert envs.hint() == [None, None]
    envs.close()


def test_tasks_have_a_difficulty(client):
    (task,) = client.tasks(1, family="VU-CHECKOUT", split="train-pool")
    assert task.difficulty["steps"] > task.difficulty["scrolls"] >= 0


def test_a_fork_keeps_the_shop_and_the_question(client):
    parent = client.reset(task_id=TASK, ui="varied:7", hazards="none")
    reply = parent.step({"action_type": "ask_user", "text": "Which color?"}).observation.message
    assert "all there is to know" in reply
    fork = client.reset(from_=parent.at())
    assert fork.observation.message == reply
    assert client.status(fork.episode_id)["shop"]["name"] == "varied:7"
    with pytest.raises(cartproof.CartproofError, match="refused on train-pool"):
        client.reset(task_id=TASK, ui="unseen")
