import asyncio
import base64
import io
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import verifiers.v1 as vf
from PIL import Image
from verifiers.v1.configs.client import EvalClientConfig
from verifiers.v1.utils.loaders import load_environment, resolve_env_config

import cartproof
from support import COMPLETE, PATIENCE, SCROLL, following, live, turn_of, void


def run(env, model):
    """Play every task of an environment at once, as a trainer's worker does."""
    client = EvalClientConfig(base_url=model.url, api_key_var="MOCK_KEY")
    context = vf.ModelContext(model="mock", client=client, sampling=vf.SamplingConfig())

    async def play():
        async with asyncio.timeout(PATIENCE), env.serving():
            return await asyncio.gather(*(env.run_episode(task, context) for task in tasks))

    tasks = list(env.taskset)
    return asyncio.run(play())


def configured(server, **agent):
    taskset = {"id": "cartproof", "url": server.url, "family": "VU-CHECKOUT", "num_examples": 1}
    return load_environment(resolve_env_config({"taskset": taskset, "agent": agent}))


def assert_void(episode, cause):
    assert not episode.ok
    assert all(not trace.ok and not trace.rewards for trace in episode.traces)
    errors = episode.errors + [error for trace in episode.traces for error in trace.errors]
    assert any(cause in error.message for error in errors), errors


def test_vf_eval_with_screenshots_and_more_episodes_than_phones(model, solutions, tmp_path):
    model.reply = following(solutions["t1"])
    command = [Path(sys.executable).with_name("vf-eval"), "cartproof", "-n", "2", "-r", "2", "-m", "mock"]
    command += ["--env.taskset.tier", "t1", "--env.taskset.mode", "both", "--env.taskset.sim", "2"]
    command += ["--client.base-url", model.url, "--client.api-key-var", "MOCK_KEY", "--no-push", "--no-rich"]
    env = os.environ | {"HOME": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    (results,) = tmp_path.glob("outputs/*/traces.jsonl")
    traces = [trace for line in results.read_text().splitlines() for trace in json.loads(line)["traces"]]
    assert [trace["rewards"]["score"]["score"] for trace in traces] == [1] * 4, done.stderr
    for request in model.requests:
        picture = request["messages"][-1]["content"][1]["image_url"]["url"]
        assert Image.open(io.BytesIO(base64.b64decode(picture.partition(",")[2]))).size == (720, 1600)
        assert "tools" not in request
        assert not any(secret in json.dumps(request) for secret in ("t1-eval", "IN_PROGRESS"))


def test_load_environment_defaults(server, monkeypatch):
    monkeypatch.setenv("CARTPROOF_URL", server.url)
    tasks = list(cartproof.load_environment().taskset)
    assert {(task.key[:2], task.data.reward) for task in tasks} == {(t, "score") for t in ("t1", "t2", "t3")}
    assert len({task.key for task in tasks}) == len(tasks)
    tasks = list(cartproof.load_environment(family="VU-CHECKOUT", num_examples=3).taskset)
    assert [task.data.reward for task in tasks] == ["hybrid"] * 3
    with pytest.raises(ValueError, match="reward"):
        cartproof.load_environment(reward="dense")


def test_a_family_is_paid_from_screenshots_alone(server, model, solutions):
    model.reply = following(solutions["VU-SEARCH-ADD"])
    options = {"url": server.url, "screenshot_max_side": 200}
    env = cartproof.load_environment(family="VU-SEARCH-ADD", mode="cua", num_examples=1, **options)
    (episode,) = run(env, model)
    assert (episode.ok, episode.traces[0].reward, episode.traces[0].info["outcome"]) == (True, 1, "success")
    assert "button" not in model.requests[0]["messages"][-1]["content"][0]["text"]


def test_marks_reach_the_model(server, model, solutions):
    model.reply = following(solutions["t1"])
    pictures = []
    for marks in (False, True, False):
        model.requests.clear()
        options = {"url": server.url, "screenshot_max_side": 200, "marks": marks}
        run(cartproof.load_environment(tier="t1", mode="cua", num_examples=1, **options), model)
        pictures += [part for part in model.requests[0]["messages"][-1]["content"] if "image_url" in part]
    assert pictures[0] == pictures[2] != pictures[1]


def test_a_bad_action_never_raises(server, model):
    thinking = f"<think>{json.dumps(COMPLETE)}?</think>{json.dumps(SCROLL)}"
    replies = ["", "I give up {", '{"action_type": "click", "x": NaN}', thinking, json.dumps(COMPLETE)]
    model.reply = lambda _: replies[len(model.requests) - 1]
    (episode,) = run(configured(server), model)
    assert (episode.ok, episode.traces[0].reward) == (True, -1)
    told = [message["content"] for message in model.requests[-1]["messages"] if message["role"] == "user"]
    assert ["Invalid action" in text for text in told] == [True, True, True, False]


def test_the_prompts_are_those_of_the_prompt_call(server, client, model):
    replies = ["Action: wait()"] * 3 + ["Action: finished()"]
    model.reply = lambda messages: replies[turn_of(messages)]
    options = {"dialect": "ui-tars-1.5", "screenshot_max_side": 200}
    more = {"history": 1, "system_prompt": "Theirs."}
    env = cartproof.load_environment(
        family="VU-CHECKOUT", num_examples=1, url=server.url, reset=more, **options
    )
    (played,) = run(env, model)
    assert (played.ok, len(model.requests)) == (True, len(replies))
    assert json.dumps(model.requests[-1]).count("data:image") == 2
    with client.reset(task_id=next(iter(env.taskset)).key, **options, **more) as episode:
        for request, reply in zip(model.requests, replies, strict=True):
            assert request["messages"] == episode.prompt()
            episode.step(reply)


def test_a_fault_is_an_error_with_no_reward(server, client, model):
    def reply(_):
        void(server.url, *live(client))
        return json.dumps(COMPLETE)

    model.reply = reply
    assert_void(*run(configured(server), model), "RELEASED")


def test_a_failed_or_stalled_endpoint_pays_nothing(server, client, model):
    model.reply = lambda _: 400
    assert_void(*run(configured(server), model), "the mock failed")
    over = threading.Event()
    model.reply = lambda _: over.wait(PATIENCE) and 400
    threading.Timer(3, over.set).start()
    assert_void(*run(configured(server, timeout={"rollout": 0.3}), model), "AGENT_FAILED")
    assert live(client) == []


@pytest.mark.parametrize("mode", ["dom", "both"])
def test_an_overflow_shortens_the_history_and_play_goes_on(server, model, solutions, mode):
    solution = solutions["VU-SEARCH-ADD"][0]
    actions = iter(solution.actions)
    overflow = (400, "The input (9000 tokens) is longer than the model's context length (8192 tokens).")
    model.reply = lambda messages: overflow if turn_of(messages) > 1 else json.dumps(next(actions))
    env = cartproof.load_environment(family="VU-SEARCH-ADD", mode=mode, num_examples=1, url=server.url)
    (episode,) = run(env, model)
    assert (episode.ok, episode.traces[0].reward) == (True, 1)
    assert len(model.requests) > len(solution.actions)
    assert all(json.dumps(request).count("Task: ") == 1 for request in model.requests)
    model.reply = lambda _: overflow
    assert_void(*run(env, model), "context length")


def test_the_frameworks_cap_on_turns_is_a_truncation(server, model):
    model.reply = lambda _: json.dumps(SCROLL)
    (episode,) = run(configured(server, max_turns=2), model)
    assert (episode.ok, episode.traces[0].reward, episode.traces[0].info["outcome"]) == (True, 0, "truncated")
    assert len(model.requests) == 2


@pytest.mark.parametrize("play", ["right", "badly", "into a fault"])
def test_the_frameworks_own_openenv_task_set(client, model, solutions, play):
    solution = solutions["VU-SEARCH-ADD"][0]
    bad = ["words", "[1]", '{"action_type": "click", "x": NaN}', json.dumps(SCROLL), json.dumps(COMPLETE)]

    def reply(messages):
        if play == "into a fault":
            void(client.url, *live(client))
        return bad[turn_of(messages)] if play == "badly" else following([solution])(messages)

    model.reply = reply
    taskset = {"id": "openenv", "base_url": client.openenv_url(), "resets": [{"task_id": solution.task_id}]}
    player = {"harness": {"id": "cartproof"}, "runtime": {"type": "subprocess"}}
    (episode,) = run(load_environment(resolve_env_config({"taskset": taskset, "player": player})), model)
    if play == "into a fault":
        assert_void(episode, "RELEASED")
    else:
        assert (episode.ok, episode.traces[0].reward) == (True, 1 if play == "right" else -1)
    assert solution.task_id not in json.dumps(model.requests)
    assert cartproof.server.load_key() not in episode.model_dump_json()


def test_a_curriculum_with_hints_and_a_fork_of_it(server, client, model):
    model.reply = lambda _: json.dumps(COMPLETE)
    options = {"url": server.url, "num_examples": 1, "split": "train-pool", "family": "VU-CHECKOUT"}
    (episode,) = run(cartproof.load_environment(steps_left=1, hints=True, **options), model)
    trace = episode.traces[0]
    assert (trace.reward, [hint["steps_to_go"] for hint in trace.info["hints"]]) == (1, [1])
    parent = client.status(trace.info["episode_id"])
    place = {"episode_id": parent["episode_id"], "step": parent["prefix_steps"]}
    (fork,) = run(cartproof.load_environment(url=server.url, reset={"from": place}), model)
    assert fork.traces[0].reward == 1
    assert model.requests[0]["messages"] == model.requests[1]["messages"]
